from django.apps import AppConfig


class RegistryConfig(AppConfig):
    name = "twin.registry"

    def ready(self) -> None:
        from twin.live import hooks
        from twin.registry.retention import keep_tidy
        from twin.registry.versions import people_models

        hooks.set_people_models(people_models)
        hooks.on_start(keep_tidy)
