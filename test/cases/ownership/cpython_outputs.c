// New references in outputs. Needs libpython3.11-dev.
#include <python3.11/Python.h>
#include <pathverify.h>
PV_RULES(use cpython;);

PyObject *converts(PyObject *self, PyObject *x) /* expect cpython violated */ {
  PyObject *path;
  if (!PyUnicode_FSConverter(x, &path)) return NULL;
  Py_RETURN_NONE;
}
PyObject *parses_and_leaks(PyObject *self, PyObject *x) /* expect cpython unproved */ {
  PyObject *path;
  if (!PyArg_ParseTuple(x, "O&", PyUnicode_FSConverter, &path)) return NULL;
  Py_RETURN_NONE;
}
PyObject *parses(PyObject *self, PyObject *x) /* expect cpython quiet */ {
  PyObject *path;
  if (!PyArg_ParseTuple(x, "O&", PyUnicode_FSConverter, &path)) return NULL;
  Py_DECREF(path);
  Py_RETURN_NONE;
}
PyObject *sends(PyObject *self, PyObject *x) /* expect cpython violated */ {
  PyObject *next;
  if (PyIter_Send(x, Py_None, &next) == PYGEN_ERROR) return NULL;
  Py_RETURN_NONE;
}
PyObject *appends(PyObject *self, PyObject *x) /* expect cpython quiet */ {
  PyObject *text = PyUnicode_FromString("a");
  if (!text) return NULL;
  PyUnicode_Append(&text, x);
  return text;
}

PyMethodDef methods[] = {{"e", appends, METH_O}, {"a", converts, METH_O}, {"b", parses_and_leaks, METH_VARARGS}, {"c", parses, METH_VARARGS}, {"d", sends, METH_O}, {NULL}};
