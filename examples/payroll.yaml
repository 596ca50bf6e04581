name: payroll
description: Start the payroll run at 09:00 Berlin time on the 25th, or on the business day before.
timezone: Europe/Berlin
trigger:
  schedule:
    every: month
    on: 25
    at: '09:00'
    calendar: { country: DE, holidays: [2027-12-24] }
    dayOff: earlier
    missed: latest
steps:
  - id: pay
    http:
      url: https://hr.example/payroll-runs
      body: { month: "{{ run.startedAt | date: '%Y-%m' }}" }
