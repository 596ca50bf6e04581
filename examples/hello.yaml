name: hello
trigger: { event: hello }
steps:
  - id: pause
    later: { for: 3 seconds }
    steps:
      - id: greet
        log: "Hello, {{ event.data.name | default: 'world' }}!"
