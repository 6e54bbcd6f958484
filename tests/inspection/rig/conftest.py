from tests.inspection.rig.bench import controller, model, operator, plan, rig  # noqa: F401
