# Twenty model-written rules of a made-up city, for screening.py.
facts:
  age: {type: number, question: "How old are you?"}
  people: {type: number, min: 1, question: "How many people are in your household?"}
  income: {type: money, per: year, question: "What is your household's yearly income?"}
  savings: {type: money, question: "How much do you have in savings?"}
  hours: {type: number, max: 168, question: "How many hours do you work a week?"}
  rents: {type: boolean, question: "Do you rent your home?"}
  disabled: {type: boolean, question: "Do you have a disability?"}
  veteran: {type: boolean, question: "Are you a veteran?"}
  has_child: {type: boolean, question: "Do you have a child under 13?"}
tables:
  low_limit: {by: people, values: {1: 19000, 2: 26000}, each_more: 7000}
  high_limit: {by: people, values: {1: 36000, 2: 47000}, each_more: 11000}
rules:
  - id: rent_freeze
    rule_text: "You can get the Senior Rent Freeze if you are 62 or older, rent your home and have a household income of $50,000 a year or less."
    question: Can I get the Senior Rent Freeze?
    conditions:
      - {id: a, quote: "are 62 or older", test: age >= 62}
      - {id: b, quote: "rent your home", test: rents}
      - {id: c, quote: "have a household income of $50,000 a year or less", test: income <= 50000}
    logic: {all: [a, b, c]}
  - id: disability_rent
    rule_text: "You can get the Disability Rent Freeze if you are 18 or older, have a disability, rent your home and have a household income of $50,000 a year or less."
    question: Can I get the Disability Rent Freeze?
    conditions:
      - {id: a, quote: "are 18 or older", test: age >= 18}
      - {id: b, quote: "have a disability", test: disabled}
      - {id: c, quote: "rent your home", test: rents}
      - {id: d, quote: "have a household income of $50,000 a year or less", test: income <= 50000}
    logic: {all: [a, b, c, d]}
  - id: owner_relief
    rule_text: "You can get the Senior Homeowner Tax Break if you are 65 or older, do not rent your home and have a household income under $58,000 a year."
    question: Can I get the Senior Homeowner Tax Break?
    conditions:
      - {id: a, quote: "are 65 or older", test: age >= 65}
      - {id: b, quote: "do not rent your home", test: not rents}
      - {id: c, quote: "have a household income under $58,000 a year", test: income < 58000}
    logic: {all: [a, b, c]}
  - id: food
    rule_text: "You can get food benefits if you have an income within the low limit and have under $4,500 in savings."
    question: Can I get food benefits?
    conditions:
      - {id: a, quote: "have an income within the low limit", test: income <= low_limit}
      - {id: b, quote: "have under $4,500 in savings", test: savings < 4500}
    logic: {all: [a, b]}
  - id: heating
    rule_text: "You can get heating help if you have an income within the high limit and pay for your own heating."
    question: Can I get heating help?
    conditions:
      - {id: a, quote: "have an income within the high limit", test: income <= high_limit}
      - {id: b, quote: "pay for your own heating", question: "Do you pay for your own heating?"}
    logic: {all: [a, b]}
  - id: cooling
    rule_text: "You can get cooling help if you have an income within the high limit, are 60 or older or have a disability and have no air conditioner."
    question: Can I get cooling help?
    conditions:
      - {id: a, quote: "have an income within the high limit", test: income <= high_limit}
      - {id: b, quote: "are 60 or older or have a disability", test: age >= 60 or disabled}
      - {id: c, quote: "have no air conditioner", question: "Are you without an air conditioner?"}
    logic: {all: [a, b, c]}
  - id: fares
    rule_text: "You can get half-price fares if you are 18 to 64 and have an income within the low limit."
    question: Can I get half-price fares?
    conditions:
      - {id: a, quote: "are 18 to 64", test: 18 <= age <= 64}
      - {id: b, quote: "have an income within the low limit", test: income <= low_limit}
    logic: {all: [a, b]}
  - id: reduced_fare
    rule_text: "You can get a reduced-fare card if you are 65 or older or have a disability."
    question: Can I get a reduced-fare card?
    conditions:
      - {id: a, quote: "are 65 or older", test: age >= 65}
      - {id: b, quote: "have a disability", test: disabled}
    logic: {any: [a, b]}
  - id: childcare
    rule_text: "You can get childcare vouchers if you have a child under 13, work at least 10 hours a week and have an income within the high limit."
    question: Can I get childcare vouchers?
    conditions:
      - {id: a, quote: "have a child under 13", test: has_child}
      - {id: b, quote: "work at least 10 hours a week", test: hours >= 10}
      - {id: c, quote: "have an income within the high limit", test: income <= high_limit}
    logic: {all: [a, b, c]}
  - id: child_credit
    rule_text: "You can get the child tax credit if you have a child under 13 and have a household income under $75,000 a year."
    question: Can I get the child tax credit?
    conditions:
      - {id: a, quote: "have a child under 13", test: has_child}
      - {id: b, quote: "have a household income under $75,000 a year", test: income < 75000}
    logic: {all: [a, b]}
  - id: work_credit
    rule_text: "You can get the working tax credit if you work at least 1 hour a week, are 25 to 64 and have an income within the high limit."
    question: Can I get the working tax credit?
    conditions:
      - {id: a, quote: "work at least 1 hour a week", test: hours >= 1}
      - {id: b, quote: "are 25 to 64", test: 25 <= age <= 64}
      - {id: c, quote: "have an income within the high limit", test: income <= high_limit}
    logic: {all: [a, b, c]}
  - id: youth_jobs
    rule_text: "You can get a summer youth job if you are 14 to 24 and are allowed to work."
    question: Can I get a summer youth job?
    conditions:
      - {id: a, quote: "are 14 to 24", test: 14 <= age <= 24}
      - {id: b, quote: "are allowed to work", question: "Are you allowed to work here?"}
    logic: {all: [a, b]}
  - id: training
    rule_text: "You can get free job training if you are 18 or older, work under 20 hours a week and are allowed to work."
    question: Can I get free job training?
    conditions:
      - {id: a, quote: "are 18 or older", test: age >= 18}
      - {id: b, quote: "work under 20 hours a week", test: hours < 20}
      - {id: c, quote: "are allowed to work", question: "Are you allowed to work here?"}
    logic: {all: [a, b, c]}
  - id: veteran_home
    rule_text: "You can get the veterans' property exemption if you are a veteran and do not rent your home."
    question: Can I get the veterans' property exemption?
    conditions:
      - {id: a, quote: "are a veteran", test: veteran}
      - {id: b, quote: "do not rent your home", test: not rents}
    logic: {all: [a, b]}
  - id: veteran_rent
    rule_text: "You can get a veterans' housing voucher if you are a veteran, rent your home and have an income within the low limit."
    question: Can I get a veterans' housing voucher?
    conditions:
      - {id: a, quote: "are a veteran", test: veteran}
      - {id: b, quote: "rent your home", test: rents}
      - {id: c, quote: "have an income within the low limit", test: income <= low_limit}
    logic: {all: [a, b, c]}
  - id: meals
    rule_text: "You can get home-delivered meals if you are 60 or older, live alone and cannot cook for yourself."
    question: Can I get home-delivered meals?
    conditions:
      - {id: a, quote: "are 60 or older", test: age >= 60}
      - {id: b, quote: "live alone", test: people == 1}
      - {id: c, quote: "cannot cook for yourself", question: "Are you unable to cook for yourself?"}
    logic: {all: [a, b, c]}
  - id: water
    rule_text: "You can get a water bill credit if you do not rent your home, have an income within the high limit and pay for your own heating."
    question: Can I get a water bill credit?
    conditions:
      - {id: a, quote: "do not rent your home", test: not rents}
      - {id: b, quote: "have an income within the high limit", test: income <= high_limit}
      - {id: c, quote: "pay for your own heating", question: "Do you pay for your own heating?"}
    logic: {all: [a, b, c]}
  - id: cash
    rule_text: "You can get cash assistance if you have under $2,500 in savings and have a household income under $12,000 a year."
    question: Can I get cash assistance?
    conditions:
      - {id: a, quote: "have under $2,500 in savings", test: savings < 2500}
      - {id: b, quote: "have a household income under $12,000 a year", test: income < 12000}
    logic: {all: [a, b]}
  - id: internet
    rule_text: "You can get free internet if you have an income within the low limit, are a veteran or are 70 or older."
    question: Can I get free internet?
    conditions:
      - {id: a, quote: "have an income within the low limit", test: income <= low_limit}
      - {id: b, quote: "are a veteran", test: veteran}
      - {id: c, quote: "are 70 or older", test: age >= 70}
    logic: {any: [a, b, c]}
  - id: repairs
    rule_text: "You can get a home repair loan if you meet two of these: you are 62 or older, you have a disability, you have under $10,000 in savings."
    question: Can I get a home repair loan?
    conditions:
      - {id: a, quote: "are 62 or older", test: age >= 62}
      - {id: b, quote: "have a disability", test: disabled}
      - {id: c, quote: "have under $10,000 in savings", test: savings < 10000}
    logic: {at_least: 2, of: [a, b, c]}
