typedef void CURL, CURLM;
typedef struct curl_mime curl_mime;
enum { CURLOPT_PRIVATE = 10103, CURLOPT_MIMEPOST = 10269 };
CURL *curl_easy_init(void);
CURLM *curl_multi_init(void);
curl_mime *curl_mime_init(CURL *);
void *curl_mime_addpart(curl_mime *);
void curl_mime_free(curl_mime *);
int curl_mime_subparts(void *, curl_mime *), curl_easy_setopt(CURL *, int, ...);
int curl_multi_add_handle(CURLM *, CURL *), curl_multi_cleanup(CURLM *);

/* CURLOPT_PRIVATE keeps the pointer for the caller. */
CURL *prepares_post(void) { /* expect curl quiet */
  CURL *h = curl_easy_init();
  if (!h) return 0;
  curl_mime *form = curl_mime_init(h);
  curl_easy_setopt(h, CURLOPT_MIMEPOST, form);
  curl_easy_setopt(h, CURLOPT_PRIVATE, form);
  return h;
}

/* A subpart is freed with its parent. */
void frees_subpart(CURL *h) { /* expect curl violated */
  curl_mime *whole = curl_mime_init(h), *inner = curl_mime_init(h);
  curl_mime_subparts(curl_mime_addpart(whole), inner);
  curl_mime_free(whole);
  curl_mime_free(inner);
}

void keeps_and_frees(CURL *h) { /* expect curl verified */
  curl_mime *form = curl_mime_init(h);
  curl_easy_setopt(h, CURLOPT_PRIVATE, form);
  curl_mime_free(form);
}

void only_posts(CURL *h) { /* expect curl violated */
  curl_easy_setopt(h, CURLOPT_MIMEPOST, curl_mime_init(h));
}

/* Cleaning up a multi handle leaves its easy handles alone. */
void forgets_easy(void) { /* expect curl unproved */
  CURLM *m = curl_multi_init();
  curl_multi_add_handle(m, curl_easy_init());
  curl_multi_cleanup(m);
}

static void add_new(CURLM *multi) {
  CURL *handle = curl_easy_init();
  if (handle) curl_multi_add_handle(multi, handle);
}

void abandons_what_it_no_longer_names(CURLM *multi) /* expect curl unproved */ {
  add_new(multi);
  curl_multi_cleanup(multi);
}
