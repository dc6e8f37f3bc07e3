"""A few model-written records, and ways to save them."""

import csv
import io
import json
import zipfile

GRANT = "# Café grant\n\nYou can get the grant if:\n\n* you own a café\n* you are not a student"
PERMIT = 'You need a "night" permit if you trade after 11pm; it costs £1,000.50.'
OWNER, STUDENT, LATE = "Do you own a café?", "Are you a student?", "Do you trade after 11pm?"


def turn(question, answer):
    return {"follow_up_question": question, "follow_up_answer": answer}


def record(identity, snippet=GRANT, answer="Yes", history=(), **more):
    fields = {"question": "Can I apply?", "scenario": "", "history": list(history), "evidence": [], "answer": answer}
    return {"utterance_id": identity, "snippet": snippet, **fields, **more}


RECORDS = [
    record("007", answer=OWNER),
    record("b", history=[turn(OWNER, "Yes"), turn(STUDENT, "No")], scenario="NA"),
    record("c", PERMIT, "No", [turn(LATE, "No")], scenario="None"),
]
HEADER = ["dialogue_id", "rule_text", "question", "scenario", "follow_up_question", "follow_up_answer", "answer"]
LOG = [
    HEADER,
    ["007", GRANT, "Can I apply?", "NA", OWNER, "Yes", "Yes"],
    ["007", GRANT, "Can I apply?", "NA", STUDENT, "No", "Yes"],
    ["8", PERMIT, "Do I need one?", "None", LATE, "No", "No"],
    ["9", PERMIT, "Is it raining?", "", "", "", "Irrelevant"],
]


def as_csv(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n", **dialect).writerows(rows)
    return buffer.getvalue()


def as_lines(records):
    return "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in records)


def as_xlsx(*sheets):
    import openpyxl

    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets, 1):
        sheet = workbook.create_sheet(f"Sheet{number}")
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet for cell in row if isinstance(cell.value, str)):
            cell.data_type = "s"
    workbook.save(buffer)
    return buffer.getvalue()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
