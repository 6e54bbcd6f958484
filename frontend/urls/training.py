from django.urls import include, path

from frontend.views import drift, models, training

of_workshop = [
    path("models/", models.models, name="models"),
    path("models/versions/<int:pk>/", models.model_version, name="model_version"),
    path("models/versions/<int:pk>/change/", models.change_model, name="change_model"),
    path("models/<slug:task>/", models.model_slot, name="model_slot"),
    path("models/<slug:task>/<slug:subject>/", models.model_slot, name="model_slot"),
    path("training/", training.training_runs, name="training_runs"),
    path("training/settings/", training.training_settings, name="training_settings"),
    path("training/<int:pk>/", training.training_run, name="training_run"),
    path("training/<int:pk>/progress/", training.training_progress, name="training_progress"),
    path("drift/", drift.drift, name="drift"),
]
urlpatterns = [path("workshops/<slug:workshop>/", include(of_workshop))]
