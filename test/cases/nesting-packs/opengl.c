void glBegin(unsigned mode), glEnd(void), glVertex2f(float x, float y), glColor3f(float, float, float);
void glBindTexture(unsigned target, unsigned texture), glCallList(unsigned list);
void glNewList(unsigned list, unsigned mode), glEndList(void);
void glPushMatrix(void), glPopMatrix(void), glPushAttrib(unsigned mask), glPopAttrib(void);
void glPushClientAttrib(unsigned mask), glPopClientAttrib(void);
void glPushDebugGroup(unsigned source, unsigned id, int length, const char *text), glPopDebugGroup(void);
void glInitNames(void), glPushName(unsigned name), glLoadName(unsigned name), glPopName(void);
int is_hidden(void);

void corner(float x) /* expect opengl verified */ { glVertex2f(x, 0); }

void draws(int count) /* expect opengl verified */ {
  glBindTexture(0, 1);
  glBegin(0);
  for (int i = 0; i < count; i++) {
    glColor3f(1, 0, 0);
    glCallList(1);
    corner(i);
  }
  glEnd();
}

void binds_too_late(void) /* expect opengl violated */ {
  glBegin(0);
  glBindTexture(0, 1); /* here */
  glEnd();
}

void vertex_after_the_end(void) /* expect opengl violated */ {
  glBegin(0);
  glEnd();
  glVertex2f(0, 0); /* here */
}

void never_ends(void) /* expect opengl violated */ { glBegin(0); }
void begin_lines(void) /* expect opengl verified */ { glBegin(1); }

void nests_lists(void) /* expect opengl_list violated */ {
  glNewList(1, 0);
  glNewList(2, 0); /* here */
  glEndList();
  glEndList();
}

void stacks_cross(void) /* expect opengl verified */ {
  glPushMatrix();
  glPushAttrib(1);
  glPushClientAttrib(1);
  glPushDebugGroup(0, 0, -1, "pass");
  glPopMatrix();
  glPopAttrib();
  glPopClientAttrib();
  glPopDebugGroup();
}

void enter_overlay(void) /* expect opengl verified */ { glPushMatrix(); glPushAttrib(1); }

void returns_early(void) /* expect opengl_matrix violated */ /* expect opengl_attrib violated */ {
  enter_overlay();
  if (is_hidden()) return;
  glPopAttrib();
  glPopMatrix();
}

void skips_a_pass(void) /* expect opengl_debug_group violated */ /* expect opengl_client_attrib violated */ {
  glPushDebugGroup(0, 0, -1, "pass");
  glPushClientAttrib(1);
  if (is_hidden()) return;
  glPopClientAttrib();
  glPopDebugGroup();
}

void picks(int count) /* expect opengl verified */ {
  glInitNames();
  glPushName(0);
  for (int i = 0; i < count; i++) glLoadName(i);
}

void loads_without_a_name(void) /* expect opengl_name violated */ {
  glInitNames();
  glLoadName(1); /* here */
}
