#define _GNU_SOURCE
#include <dirent.h>
#include <stdio.h>
#include <wchar.h>

struct source { FILE *file; int is_pipe; };

void temporary(void) /* expect stdio verified */ {
  FILE *file = tmpfile();
  if (!file) return;
  fwprintf(file, L"x");
  rewind(file);
  fclose(file);
}

int borrowers_keep_nothing(char **line, size_t *size) /* expect stdio violated */ {
  FILE *file = fmemopen("a", 1, "r");
  if (!file) return -1;
  setvbuf(file, NULL, _IONBF, 0);
  if (getline(line, size, file) < 0 || ferror(file))
    return -1; /* here */
  return fclose(file);
}

void memory_stream_after_close(char **text, size_t *size) /* expect stdio violated */ {
  FILE *file = open_memstream(text, size);
  if (!file) return;
  fclose(file);
  fflush(file); /* here */
}

void flushes_everything(void) /* expect stdio quiet */ { fflush(NULL); }

int command(void) /* expect stdio verified */ {
  FILE *output = popen("ls", "r");
  if (!output) return -1;
  fgetc(output);
  return pclose(output);
}

void command_with_fclose(void) /* expect stdio violated */ {
  FILE *output = popen("ls", "r");
  if (output) fclose(output); /* here */
}

void file_with_pclose(void) /* expect stdio violated */ {
  FILE *file = fopen("a", "r");
  if (file) pclose(file); /* here */
}

void closes_either_kind(struct source *source) /* expect stdio verified */ {
  if (source->is_pipe) pclose(source->file);
  else fclose(source->file);
}

void redirects_output(void) /* expect stdio verified */ {
  freopen("log", "w", stdout);
  fputs("x", stdout);
}

int redirects_output_or_fails(void) /* expect stdio quiet */ {
  if (!freopen("log", "w", stdout)) return -1;
  return fputs("x", stdout);
}

void reopens_in_place(void) /* expect stdio verified */ {
  FILE *file = fopen("a", "r");
  if (!file || !freopen("b", "r", file)) return;
  fclose(file);
}

void reopens_and_assigns(void) /* expect stdio verified */ {
  FILE *file = fopen("a", "r");
  if (!file) return;
  file = freopen("b", "r", file);
  if (file) fclose(file);
}

void reopens_and_leaks(void) /* expect stdio violated */ {
  FILE *file = fopen("a", "r");
  if (!file) return;
  file = freopen("b", "r", file);
  if (file) fgetc(file);
}

int counts_entries(const char *path) /* expect stdio_dir verified */ {
  int count = 0;
  DIR *folder = opendir(path);
  if (!folder) return -1;
  while (readdir(folder)) count++;
  closedir(folder);
  return count;
}

int finds_hidden(const char *path) /* expect stdio_dir violated */ {
  DIR *folder = opendir(path);
  if (!folder) return -1;
  for (struct dirent *entry; (entry = readdir(folder));)
    if (entry->d_name[0] == '.')
      return 1; /* here */
  return closedir(folder);
}

int main(void) /* expect stdio verified */ {
  FILE *log = fopen("log", "a");
  return log ? fputs("exit flushes this", log) : 1;
}
