from django.urls import path

from twin.accounts import views

urlpatterns = [
    path("tokens/", views.Tokens.as_view(), name="api-tokens"),
    path("tokens/<int:pk>/", views.OneToken.as_view(), name="api-token"),
    path("audit/", views.AuditLog.as_view(), name="api-audit"),
    path("schema/", views.Schema.as_view(), name="api-schema"),
]
