from django.urls import include, path

from frontend.views import receivers as views

pages = [
    path("", views.receivers, name="receivers"),
    path("add/<slug:kind>/", views.add_receiver, name="add_receiver"),
    path("<int:pk>/", views.receiver, name="receiver"),
    path("<int:pk>/test/", views.try_receiver, name="try_receiver"),
    path("<int:pk>/remove/", views.remove_receiver, name="remove_receiver"),
    path("log/", views.deliveries, name="deliveries"),
    path("log/<int:pk>/retry/", views.retry_delivery, name="retry_delivery"),
]
urlpatterns = [path("notifications/", include(pages))]
