"""The Compose file, as far as it can be checked with no Docker engine."""

import yaml
from conftest import ROOT


def test_one_service_builds_the_image_and_none_pulls_it():
    services = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"].values()
    assert len({service["image"] for service in services}) == 1
    assert sum("build" in service for service in services) == 1
    assert all(service["pull_policy"] == "never" for service in services)
