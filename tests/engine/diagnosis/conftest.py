import pytest


@pytest.fixture(autouse=True)
def loud_diagnoses(loud_diagnoses):
    """Here, for every test."""
