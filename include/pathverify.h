/* Annotations for pathverify. They never change the generated code, and other
   compilers than Clang see no trace of them. */
#ifndef PATHVERIFY_H
#define PATHVERIFY_H

/* Tells the analysis to look for annotations, even in preprocessed source. */
struct pathverify_annotations;

/* `swift_attr` carries text to the AST and, unlike `annotate`, no further. */
#if defined(__clang__) && defined(__has_attribute)
#if __has_attribute(swift_attr)
#define PV_DETAIL_ATTRIBUTE(text) __attribute__((__swift_attr__(text)))
#define PV_DETAIL_TEXT(text) text
#endif
#endif
#ifndef PV_DETAIL_ATTRIBUTE
#define PV_DETAIL_ATTRIBUTE(text)
#define PV_DETAIL_TEXT(text) ""
#endif

/* An assertion is the one declaration that fits any scope and declares nothing.
   The empty macro keeps a C library's own `_Static_assert` from expanding. */
#ifdef __cplusplus
#define PV_DETAIL_DECLARATION(text) static_assert(true, text)
#else
#define PV_DETAIL_EMPTY
#define PV_DETAIL_DECLARATION(text)                                            \
  __extension__ _Static_assert PV_DETAIL_EMPTY(1, text)
#endif

/* Rules for every file that sees them: PV_RULES(property p { ... }); */
#define PV_RULES(...)                                                          \
  PV_DETAIL_DECLARATION(PV_DETAIL_TEXT("pathverify rules " #__VA_ARGS__))

/* A call of this function is `event`, or `property.event`. */
#define PV_EVENT(event) PV_DETAIL_ATTRIBUTE("pathverify event " #event)

/* The same, on an object: a parameter, `*parameter`, `this` or `result`. */
#define PV_EVENT_ON(event, object)                                             \
  PV_DETAIL_ATTRIBUTE("pathverify event " #event "," #object)

/* This function is a whole run, checked alone. */
#define PV_ENTRY PV_DETAIL_ATTRIBUTE("pathverify entry")

/* The event happens here. */
#define PV_EMIT(event) (void)sizeof("pathverify emit " #event)

/* Two tasks meet here. */
#define PV_RENDEZVOUS(name) (void)sizeof("pathverify rendezvous " #name)

#endif
