from django.urls import include, path

from hitl.review.api import classes, items, samples

of_queue = [
    path("", items.ItemList.as_view(), name="api-review-items"),
    path("next/", items.Next.as_view(), name="api-review-next"),
    path("skips/", items.Skips.as_view(), name="api-review-skips"),
    path("<int:pk>/", items.ItemDetail.as_view(), name="api-review-item"),
    path("<int:pk>/claim/", items.Claim.as_view(), name="api-review-claim"),
    path("<int:pk>/draft/", items.Draft.as_view(), name="api-review-draft"),
    path("<int:pk>/skip/", items.Skip.as_view(), name="api-review-skip"),
    path("<int:pk>/submit/", items.Submit.as_view(), name="api-review-submit"),
]
of_library = [
    path("", samples.SampleList.as_view(), name="api-samples"),
    path("classes/", classes.Classes.as_view(), name="api-sample-classes"),
    path("import/", samples.Import.as_view(), name="api-samples-import"),
    path("export/", samples.Export.as_view(), name="api-samples-export"),
    path("<int:pk>/", samples.SampleDetail.as_view(), name="api-sample"),
    path("<int:pk>/reopen/", samples.Reopen.as_view(), name="api-sample-reopen"),
    path("<int:pk>/picture/", samples.SamplePicture.as_view(), name="api-sample-picture"),
    path("<int:pk>/thumbnail/", samples.Thumbnail.as_view(), name="api-sample-thumbnail"),
    path("<int:pk>/neighbours/<int:number>/", samples.NeighbourPicture.as_view(), name="api-sample-neighbour"),
]

urlpatterns = [
    path("workshops/<slug:workshop>/review-items/", include(of_queue)),
    path("workshops/<slug:workshop>/samples/", include(of_library)),
]
