# Debezium's topic for the table appointments (id, phone, starts_at). Each row is kept as a subject.
source: appointments
kafka: { topic: clinic.public.appointments, from: earliest }
subject:
  id: 'appointment-{{ key.id }}'
  attributes: '{{ body.after }}'
