// A mock takes and releases the library's own locks.
#include <gmock/gmock.h>

struct Door { virtual ~Door() = default; virtual int open(int) = 0; };
struct MockDoor : Door { MOCK_METHOD(int, open, (int), (override)); };

void opens_once() /* expect mutex quiet */ {
  MockDoor door;
  EXPECT_CALL(door, open(1)).WillOnce(testing::Return(2));
  door.open(1);
}
