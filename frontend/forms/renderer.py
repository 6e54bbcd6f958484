from django.forms.renderers import DjangoTemplates


class Renderer(DjangoTemplates):
    """Renders every form with the product's markup."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
