from tests.inspection.rig.bench import controller, operator, plan, rig  # noqa: F401
