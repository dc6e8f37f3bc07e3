"""The student learns its lessons, and they are sound."""

import numpy as np

from clausewise.networks.text_models import EntailmentModel, PairEncoder
from clausewise.settings import Job
from labeling.alignment.ranking.choice import coefficients_for, fitted_coefficients
from labeling.alignment.records import Lesson
from labeling.evidence.judge import Judge, Statement
from labeling.student.lessons import simulated_lessons
from model.settings import StudentSettings
from model.student import train_student
from pipelines.sample import AGENT_RULES


def test_it_learns_its_teachers_probabilities_and_carries_its_own_coefficients(tmp_path):
    taught = {"I own a": [0.9, 0.05, 0.05], "I sold my": [0.1, 0.7, 0.2], "I saw a": [0.05, 0.05, 0.9]}
    lessons = [
        Lesson(f"{said} {thing}.", f"I own a {thing}.", probabilities)
        for said, probabilities in taught.items()
        for thing in ("boat", "van", "shop", "farm")
    ]
    settings = StudentSettings(model="tiny", epochs=120, learning_rate=5e-3, frozen_layers=0)
    train_student(lessons, settings, Job(device="cpu"), student := tmp_path / "student")
    read = EntailmentModel(str(student), "cpu").probabilities([lesson[:2] for lesson in lessons])
    assert np.abs(read - [lesson.probabilities for lesson in lessons]).max() < 0.15
    judge = Judge.of(PairEncoder(str(student), "cpu"))
    found = judge.findings([Statement("fact", *lesson[:2]) for lesson in lessons])
    assert np.allclose([finding[:2] for finding in found], read[:, :2], atol=0.01)
    own, large = coefficients_for(str(student)), fitted_coefficients()
    assert own["entailment"] != large["entailment"]
    assert {name: weights.keys() for name, weights in own.items()} == {name: w.keys() for name, w in large.items()}


def test_simulated_lessons_have_each_state_and_near_misses_are_open():
    lessons = simulated_lessons(AGENT_RULES)
    states = np.array([lesson.probabilities for lesson in lessons]).argmax(axis=1)
    assert np.bincount(states).min() > len(lessons) / 8
    assert {
        state for lesson, state in zip(lessons, states, strict=True) if lesson.premise == "I do my shopping alone."
    } == {2}
