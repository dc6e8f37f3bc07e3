"""The model-written dialogues behind `tests/fixtures/label_studio_export.json`."""

from records import record, turn

BURSARY = "# 🎓🎓 Bursary\n\nYou can get it if:\n* you are a student 🙂\n* you do not own a car\n* you live in Wales"
STUDENT, CAR, WALES = "Are you a student?", "Do you own a car?", "Do you live in Wales?"
CARDIFF, PETS, DRIVE = "Is your home in Cardiff?", "Have you any pets?", "Do you drive?"
RECORDS = [
    record(f"q{number}", BURSARY, "Yes", [turn(question, "Yes")])
    for number, question in enumerate([STUDENT, CAR, WALES, CARDIFF, PETS, DRIVE])
]
