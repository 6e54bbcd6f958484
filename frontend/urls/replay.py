from django.urls import path

from frontend.views import muster, replay, storage, whatif

urlpatterns = [
    path("workshops/<slug:workshop>/replay/", replay.replay, name="replay"),
    path("workshops/<slug:workshop>/muster/", muster.muster, name="muster"),
    path("workshops/<slug:workshop>/storage/", storage.storage, name="storage"),
    path("workshops/<slug:workshop>/storage/locks/", storage.add_lock, name="add_lock"),
    path("workshops/<slug:workshop>/storage/locks/<int:pk>/remove/", storage.remove_lock, name="remove_lock"),
    path("workshops/<slug:workshop>/what-if/<slug:zone>/", whatif.what_if, name="what_if"),
]
