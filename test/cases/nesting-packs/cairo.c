typedef struct context cairo_t;
cairo_t *cairo_create(void *surface);
void cairo_destroy(cairo_t *), cairo_save(cairo_t *), cairo_restore(cairo_t *);
void cairo_push_group(cairo_t *), cairo_pop_group_to_source(cairo_t *), cairo_paint(cairo_t *);
void cairo_line_to(cairo_t *, double x, double y), cairo_set_line_width(cairo_t *, double width);
void cairo_tag_begin(cairo_t *, const char *name, const char *attributes);
void cairo_tag_end(cairo_t *, const char *name);
int is_empty(void);

void draws_layers(cairo_t *cr, int layers) /* expect cairo verified */ {
  cairo_save(cr);
  for (int layer = 0; layer < layers; layer++) {
    cairo_push_group(cr);
    cairo_line_to(cr, layer, 0);
    cairo_pop_group_to_source(cr);
    cairo_paint(cr);
  }
  cairo_restore(cr);
}

void returns_early(cairo_t *cr, int empty) /* expect cairo violated */ {
  cairo_save(cr);
  cairo_set_line_width(cr, 2);
  if (empty)
    return; /* here */
  cairo_restore(cr);
}

void restores_across_a_group(cairo_t *cr) /* expect cairo violated */ {
  cairo_save(cr);
  cairo_push_group(cr);
  cairo_restore(cr); /* here */
  cairo_pop_group_to_source(cr);
}

void two_contexts_cross(cairo_t *cr, void *surface) /* expect cairo verified */ {
  cairo_t *own = cairo_create(surface);
  cairo_save(cr);
  cairo_push_group(own);
  cairo_restore(cr);
  cairo_pop_group_to_source(own);
  cairo_destroy(own);
}

void restores_a_new_context(void *surface) /* expect cairo violated */ {
  cairo_t *own = cairo_create(surface);
  cairo_restore(own); /* here */
  cairo_destroy(own);
}

void destroys_a_saved_context(void *surface) /* expect cairo verified */ {
  cairo_t *own = cairo_create(surface);
  cairo_save(own);
  cairo_destroy(own);
}

void leaves_a_link_open(cairo_t *cr) /* expect cairo_tag violated */ {
  cairo_tag_begin(cr, "Link", "");
  if (is_empty()) return;
  cairo_tag_end(cr, "Link");
}
