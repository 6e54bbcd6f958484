from django.urls import path

from frontend.views import system

urlpatterns = [path("system/", system.system, name="system")]
