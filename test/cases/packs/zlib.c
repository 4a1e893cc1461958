#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

int compresses(void) /* expect zlib verified */ {
  z_stream stream = {0};
  if (deflateInit(&stream, 6) != Z_OK) return -1;
  int status = deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  return status;
}

int ends_whatever_happened(void) /* expect zlib verified */ {
  z_stream stream = {0};
  if (inflateInit(&stream) == Z_OK) inflate(&stream, Z_FINISH);
  return inflateEnd(&stream);
}

int leaks_on_bad_data(void) /* expect zlib violated */ {
  z_stream stream = {0};
  if (inflateInit2(&stream, 31) != Z_OK) return -1;
  if (inflate(&stream, Z_FINISH) != Z_STREAM_END)
    return -1; /* here */
  return inflateEnd(&stream);
}

void ends_the_other_way(void) /* expect zlib violated */ {
  z_stream stream = {0};
  inflateInit(&stream);
  deflateEnd(&stream); /* here */
}

int first_byte(const char *path) /* expect zlib verified */ /* expect fd verified */ {
  int fd = open(path, O_RDONLY);
  if (fd < 0) return -1;
  gzFile file = gzdopen(fd, "r");
  if (!file) return close(fd);
  int byte = gzgetc(file);
  gzclose(file);
  return byte;
}

int main(void) /* expect zlib_file violated */ {
  gzFile file = gzopen("log.gz", "w");
  return file ? gzputs(file, "never flushed") : 1;
}

void syncs_after_gzclose(int fd) /* expect fd violated */ {
  gzFile file = gzdopen(fd, "r");
  if (!file) return;
  gzclose(file);
  fsync(fd); /* here */
}

void closes_a_writer(void) /* expect zlib_file verified */ { gzclose_w(gzopen("a", "wb")); }
void closes_a_writer_as_a_reader(void) /* expect zlib_file violated */ { gzclose_r(gzopen("a", "wb")); }
