from django.urls import path

from frontend.views.editor import editor

urlpatterns = [path("workshops/<slug:workshop>/plan/", editor, name="editor")]
