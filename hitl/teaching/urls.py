from django.urls import URLPattern, URLResolver, include, path

from hitl.teaching import api

of_station = [
    path("teaching/", api.ItsTeaching.as_view(), name="api-teaching"),
    path("clips/", api.ItsClips.as_view(), name="api-clips"),
    path("clips/<int:pk>/", api.Recorded.as_view(), name="api-recorded-clip"),
    path("doubts/", api.Doubts.as_view(), name="api-workstation-doubts"),
]
of_workshop: list[URLPattern | URLResolver] = [
    path("workstations/<slug:station>/", include(of_station)),
    path("clips/<int:pk>/", api.OneClip.as_view(), name="api-clip"),
    path("clips/<int:pk>/video/", api.ClipVideo.as_view(), name="api-clip-video"),
    path("clips/<int:pk>/frames/", api.ClipFrames.as_view(), name="api-clip-frames"),
]
urlpatterns = [path("workshops/<slug:workshop>/", include(of_workshop))]
