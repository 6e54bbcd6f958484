from django.urls import path

from frontend.views import review, samples

urlpatterns = [
    path("workshops/<slug:workshop>/review/", review.queue, name="review_queue"),
    path("workshops/<slug:workshop>/review/next/", review.canvas, name="review_next"),
    path("workshops/<slug:workshop>/review/<int:pk>/", review.canvas, name="review_item"),
    path("workshops/<slug:workshop>/samples/", samples.samples, name="samples"),
    path("workshops/<slug:workshop>/samples/keeping/", samples.keeping, name="sample_keeping"),
]
