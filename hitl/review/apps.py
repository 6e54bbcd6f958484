from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "hitl.review"

    def ready(self) -> None:
        from hitl.review.keeping import keep_house
        from twin.live import hooks

        hooks.on_start(keep_house)
