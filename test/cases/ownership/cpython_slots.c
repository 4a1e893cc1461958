// flags: -I/usr/include/python3.11
// Headers that are not the system's, type slots, formats and fields.
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <pathverify.h>
PV_RULES(use cpython;);

typedef struct { PyObject_HEAD PyObject *name; } Item;

static PyObject *name(Item *self, void *unused) /* expect cpython verified */ { Py_INCREF(self->name); return self->name; }
static PyObject *name_borrowed(Item *self, void *unused) /* expect cpython violated */ { return self->name; }
static PyObject *itself(PyObject *self) /* expect cpython verified */ { return Py_NewRef(self); }
static PyObject *itself_borrowed(PyObject *self) /* expect cpython violated */ { return self; }
static PyObject *none(PyObject *self, PyObject *x) /* expect cpython verified */ { Py_RETURN_NONE; }
static PyObject *none_borrowed(PyObject *self, PyObject *x) /* expect cpython violated */ { return Py_None; }
static PyObject *releases_argument(PyObject *self, PyObject *x) /* expect cpython violated */ { Py_DECREF(x); Py_RETURN_NONE; }
static PyObject *parsed(PyObject *self, PyObject *args) /* expect cpython verified */ {
  PyObject *x;
  if (!PyArg_ParseTuple(args, "O", &x)) return NULL;
  Py_INCREF(x);
  return x;
}
static PyObject *parsed_borrowed(PyObject *self, PyObject *args) /* expect cpython violated */ {
  PyObject *x;
  return PyArg_ParseTuple(args, "O", &x) ? x : NULL;
}
static PyObject *renames(Item *self, PyObject *x) /* expect cpython verified */ { Py_INCREF(x); Py_XSETREF(self->name, x); Py_RETURN_NONE; }
static PyObject *clears(Item *self, PyObject *x) /* expect cpython verified */ { Py_CLEAR(self->name); Py_RETURN_NONE; }
static PyObject *formats(PyObject *self, PyObject *x) /* expect cpython verified */ {
  return Py_BuildValue("{s#:N, s:i}", "ab", (Py_ssize_t)2, PyLong_FromLong(1), "c", 3);
}
static PyObject *fills(PyObject *self, PyObject *x) /* expect cpython verified */ {
  PyObject *list = PyList_New(0);
  for (int i = 0; list && i < PyObject_Length(x); i++) {
    PyObject *n = PyLong_FromLong(i);
    if (!n || PyList_Append(list, n) < 0) Py_CLEAR(list);
    Py_XDECREF(n);
  }
  return list;
}
static PyObject *appends_new(PyObject *self, PyObject *list) /* expect cpython violated */ { PyList_Append(list, PyLong_FromLong(1)); Py_RETURN_NONE; }
static PyObject *ignores_result(PyObject *self, PyObject *x) /* expect cpython violated */ { PyObject_CallMethod(x, "close", NULL); Py_RETURN_NONE; }
static PyObject *unlocked(PyObject *self, PyObject *x) /* expect cpython_gil verified */ {
  Py_BEGIN_ALLOW_THREADS
  PyGILState_STATE state = PyGILState_Ensure();
  PyErr_Clear();
  PyGILState_Release(state);
  Py_END_ALLOW_THREADS
  Py_RETURN_NONE;
}
static PyObject *returns_unlocked(PyObject *self, PyObject *x) /* expect cpython_gil violated */ {
  Py_BEGIN_ALLOW_THREADS
  if (!x) return NULL;
  Py_END_ALLOW_THREADS
  Py_RETURN_NONE;
}

PyGetSetDef getters[] = {{"a", (getter)name}, {"b", (getter)name_borrowed}, {NULL}};
PyTypeObject type = {.tp_iter = itself, .tp_repr = itself_borrowed};
PyMethodDef methods[] = {
    {"a", none}, {"b", none_borrowed}, {"c", releases_argument}, {"d", parsed}, {"e", parsed_borrowed},
    {"f", (PyCFunction)renames}, {"g", (PyCFunction)clears}, {"h", formats}, {"i", fills}, {"j", appends_new},
    {"k", ignores_result}, {"l", unlocked}, {"m", returns_unlocked}, {NULL}};
