# A model-written rulebook for a made-up council.
facts:
  age: {type: number, unit: years, question: "How old are you?"}
  people: {type: number, min: 1, question: "How many people are in your household, counting you?"}
  income: {type: money, per: year, question: "What is your household's income before tax?"}
  savings: {type: money, question: "How much do you have in savings?"}
  rents: {type: boolean, question: "Do you rent your home?"}
  area: {type: choice, choices: [Northgate, Riverside, Old Town], question: "Which area do you live in?"}
  moved: {type: date, question: "When did you move into your home?"}

tables:
  limit: {by: people, values: {1: 15000, 2: 20000}, each_more: 5000}

rules:
  - id: rent_help
    rule_text: >-
      You can get the Senior Rent Allowance (SRA) if you are 62 or older, rent your home and have an income within the
      limit. The limit is £15,000 a year for one person, and £5,000 more for each additional person.
    question: Can I get the Senior Rent Allowance?
    conditions:
      - {id: old, quote: 62 or older, test: age >= 62}
      - {id: tenant, quote: rent your home, test: rents}
      - {id: low, quote: have an income within the limit, test: income <= limit}
    logic: {all: [old, tenant, low]}
    examples:
      - {facts: {age: 70, rents: true, people: 3, income: 24000}, answer: Yes}
      - {facts: {age: 70, rents: true, people: 2, income: 24000}, answer: No}
      - {facts: {age: 70}, answer: "Do you rent your home?"}
      - {history: [["How old are you?", "I'm 40"]], answer: No}

  - id: bus_pass
    rule_text: You can get a free bus pass if you are under 19, are 66 or older, or are registered blind.
    question: Can I get a free bus pass?
    conditions:
      - {id: young, quote: are under 19, test: age < 19}
      - {id: old, quote: are 66 or older, test: age >= 66}
      - {id: blind, quote: are registered blind, question: "Are you registered blind?"}
    logic: {any: [young, old, blind]}
    examples:
      - {facts: {age: 18}, answer: Yes}
      - {facts: {age: 66}, answer: Yes}
      - {facts: {age: 40}, history: [["Are you registered blind?", no]], answer: No}

  - id: moving_grant
    rule_text: You can get a moving grant if you live in Riverside or Old Town, and moved in within the last 6 months.
    question: Can I get a moving grant?
    conditions:
      - {id: local, quote: live in Riverside or Old Town, test: "area in [Riverside, 'Old Town']"}
      - {id: recent, quote: moved in within the last 6 months, test: moved >= today - 6 months}
    logic: {all: [local, recent]}
    examples:
      - {facts: {area: Riverside, moved: 2025-01-15, today: 2025-07-15}, answer: Yes}
      - {facts: {area: Riverside, moved: 2025-01-15, today: 2025-07-16}, answer: No}

  - id: hardship
    rule_text: |-
      You can get a hardship payment if at least two of these apply:

      * your household's income is under £1,000 a month
      * you have less than £500 in savings
      * there are 5 or more people in your household
    question: Can I get a hardship payment?
    conditions:
      - {id: low, quote: "your household's income is under £1,000 a month", test: income / 12 < 1000}
      - {id: no_savings, quote: you have less than £500 in savings, test: savings < 500}
      - {id: large, quote: there are 5 or more people in your household, test: people >= 5}
    logic: {at_least: 2, of: [low, no_savings, large]}
    examples:
      - {facts: {income: 11000, savings: 0}, answer: Yes}
      - {facts: {savings: 200, people: 6}, answer: Yes}
      - {facts: {income: 12000, people: 4}, answer: No}
