from django.contrib.auth.views import LogoutView
from django.urls import path

from frontend.views import audit, signing_in, tokens, users
from twin.accounts.access import public, requires
from twin.accounts.roles import Role

urlpatterns = [
    path("welcome/<str:key>/", signing_in.welcome, name="welcome"),
    path("login/", public(signing_in.SignIn.as_view()), name="login"),
    path("logout/", public(LogoutView.as_view()), name="logout"),
    path("password/", requires(Role.VIEWER, write=Role.VIEWER)(signing_in.ChangePassword.as_view()), name="password"),
    path("password/<str:uidb64>/<str:token>/", public(signing_in.SetPassword.as_view()), name="set_password"),
    path("users/", users.users, name="users"),
    path("users/<int:pk>/", users.user, name="user"),
    path("users/<int:pk>/password-link/", users.password_link, name="password_link"),
    path("tokens/", tokens.tokens, name="tokens"),
    path("tokens/<int:pk>/revoke/", tokens.revoke, name="revoke_token"),
    path("tokens/<int:pk>/cameras/", tokens.edge_cameras, name="edge_cameras"),
    path("audit/", audit.audit, name="audit"),
    path("audit/log.csv", audit.audit_csv, name="audit_csv"),
    path("api/docs/", tokens.api_docs, name="api_docs"),
]
