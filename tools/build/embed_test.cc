#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tools/build/test_files.h"

namespace weft {
namespace {

TEST(EmbedTest, KeepsNamesAndContents) {
  ASSERT_EQ(TestFiles().size(), 1u);
  EXPECT_EQ(TestFiles()[0].name, "run_lines.lit");
  EXPECT_THAT(TestFiles()[0].contents, testing::HasSubstr("\"100%% é\" \\\n"));
}

}  // namespace
}  // namespace weft
