#include <curl/curl.h>

int fetches(const char *url) /* expect curl verified */ {
  CURL *handle = curl_easy_init();
  if (!handle) return -1;
  curl_easy_setopt(handle, CURLOPT_URL, url);
  CURLcode status = curl_easy_perform(handle);
  curl_easy_cleanup(handle);
  return status;
}

int leaks_on_failure(const char *url) /* expect curl violated */ {
  CURL *handle = curl_easy_init();
  if (!handle) return -1;
  curl_easy_setopt(handle, CURLOPT_URL, url);
  if (curl_easy_perform(handle) != CURLE_OK)
    return -1; /* here */
  curl_easy_cleanup(handle);
  return 0;
}

void asks_too_late(CURL *handle, long *code) /* expect curl violated */ {
  curl_easy_cleanup(handle);
  curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, code); /* here */
}

void queues(CURLM *multi) /* expect curl verified */ {
  CURL *handle = curl_easy_init();
  if (handle && curl_multi_add_handle(multi, handle) != CURLM_OK) curl_easy_cleanup(handle);
}

void performs_a_queued_one(CURLM *multi, CURL *handle) /* expect curl violated */ {
  curl_multi_add_handle(multi, handle);
  curl_easy_perform(handle); /* here */
}

void forgets_the_multi(int *running) /* expect curl_multi violated */ {
  CURLM *multi = curl_multi_init();
  curl_multi_perform(multi, running);
}

void forgets_the_form(CURL *handle) /* expect curl_mime violated */ {
  curl_mime *form = curl_mime_init(handle);
  curl_easy_setopt(handle, CURLOPT_MIMEPOST, form);
  curl_easy_perform(handle);
}

void shares(void) /* expect curl_share verified */ {
  CURLSH *share = curl_share_init();
  curl_share_setopt(share, CURLSHOPT_SHARE, CURL_LOCK_DATA_DNS);
  curl_share_cleanup(share);
}

void frees_the_url_twice(const char *text) /* expect curl_url violated */ {
  CURLU *url = curl_url();
  if (curl_url_set(url, CURLUPART_URL, text, 0) != CURLUE_OK) curl_url_cleanup(url);
  curl_url_cleanup(url); /* here */
}

void leaks_on_a_message(void) /* expect curl unproved */ {
  char message[CURL_ERROR_SIZE];
  CURL *handle = curl_easy_init();
  curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, message);
  message[0] = 0;
  curl_easy_perform(handle);
  if (!message[0]) curl_easy_cleanup(handle);
}
