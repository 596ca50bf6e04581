name: comment-digest
description: One mail for a burst of comments, once ten minutes are quiet or after an hour, and two a day at most.
trigger: { event: comment.posted }
collect: { key: '{{ subject.id }}', for: 1 hour, quiet: 10 minutes }
steps:
  - id: mail
    cap: { key: 'mail-{{ subject.id }}', limit: 2, per: 24 hours }
    email:
      to: '{{ subject.email }}'
      subject: 'New comments: {{ events.size }}'
      text: '{% for each in events %}{{ each.data.text }} {% endfor %}'
