#include "params/read.hpp"

#include <gmock/gmock.h>

#include "params/markdown.hpp"
#include "params/schema.hpp"

namespace knoll::params {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

Param sample() {
  const Param shape =
      variant("shape",
              {object("disc", {number("radius", 0, 9, "R.").otherwise("1")}, "Round."),
               object("box", {numbers("size", 2, 0, 9, "S.").required()}, "Square.")},
              "A shape.");
  return object(
      "",
      {text("title", 40, "T."), seed("seed", "S.").otherwise("0"),
       integer("octaves", 1, 32, "O.").otherwise("6"), number("gain", 0, 2, "G."),
       flag("invert", "I."), choice("mode", {"fixed", "recursive"}, "M."), color("color", "C."),
       numbers("range", 2, -9, 9, "R.").ascending(), list("shapes", shape, 0, 3, "Shapes.")},
      "");
}

std::string clean(std::string_view bytes) { return minimal_json(read_file(bytes, sample())); }

std::string fault_of(std::string_view bytes) {
  try {
    return "accepted " + clean(bytes);
  } catch (const InputError& error) {
    return error.what();
  }
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(ReadFile, SpellingMakesNoDifference) {
  const std::string expected =
      R"({"seed":"42","octaves":8,"invert":true,"mode":"fixed","color":"#aabbcc",)"
      R"("shapes":[{"type":"disc","radius":0.5}]})";
  EXPECT_EQ(clean(expected), expected);
  EXPECT_EQ(clean("\xef\xbb\xbf// note\r\n{\"$schema\": \"x\", \"Octaves\": 8.0, \"SEED\": 42,\r\n"
                  R"(/* , */ "mode": "Fixed", "color": "#ABC", "invert": "TRUE",
                  "shapes": [{"radius": "0.5", "Type": "DISC"}]})"),
            expected);
  EXPECT_EQ(clean(R"({"seed": 42.0, "octaves": "8", "invert": true, "mode": "fixed",
                      "color": [170, 187, 204], "shapes": [{"type": "disc", "radius": 5e-1}]})"),
            expected);
}

TEST(ReadFile, TakesUtf16) {
  const std::u16string text = u"\ufeff{\"title\": \"H\u00f6he \u5c71 \U0001f3d4\"}\r\n";
  const std::string expected = "{\"title\":\"H\u00f6he \u5c71 \U0001f3d4\"}";
  EXPECT_EQ(clean(utf16(text, false)), expected);
  EXPECT_EQ(clean(utf16(text, true)), expected);
  EXPECT_EQ(clean(utf16(text.substr(1), false)), expected);
  EXPECT_THAT(fault_of(utf16(text, false) + "x"), HasSubstr("UTF-16"));
}

TEST(ReadFile, AWholeSeedKeepsEveryDigit) {
  EXPECT_EQ(clean(R"({"seed": 123456789012345678901234567890})"),
            R"({"seed":"123456789012345678901234567890"})");
  EXPECT_THAT(fault_of(R"({"seed": 1.5})"), HasSubstr("/seed"));
  EXPECT_THAT(fault_of(R"({"seed": ""})"), HasSubstr("1 to 256 bytes"));
}

TEST(ReadFile, FillsInDefaults) {
  const Value value = read_file(R"({"shapes": [{"type": "disc"}]})", sample());
  EXPECT_EQ(value["octaves"].integer(), 6);
  EXPECT_FALSE(value["octaves"].given);
  EXPECT_FALSE(value["gain"].present);
  EXPECT_EQ(value["shapes"].items.at(0)["radius"].number(), 1);
}

TEST(ReadFile, ReportsEveryFaultWithItsLine) {
  EXPECT_THAT(fault_of(R"({"octave": 3,
      "gain": 3
      ,"mode": "recursve",
      "Gain": 1, "range": [2, 1],
      "shapes": [{"type": "box"},
                 {"type": "disk"}], "octaves": 3.9})"),
              AllOf(HasSubstr(R"(line 1: /octave: unknown key "octave"; did you mean "octaves"?)"),
                    HasSubstr("line 2: /gain: must be a number from 0 to 2, not 3"),
                    HasSubstr("line 3: /mode:"), HasSubstr(R"(did you mean "recursive"?)"),
                    HasSubstr("line 4: /Gain: is repeated; it is also on line 2"),
                    HasSubstr("line 4: /range:"), HasSubstr("line 5: /shapes/0/size: is required"),
                    HasSubstr("line 6: /shapes/1/type:"), HasSubstr("line 6: /octaves:")));
}

TEST(ReadFile, NamesSlipsOfSyntax) {
  EXPECT_THAT(fault_of("{\"gain\": 1, // a, b\n\n}"), HasSubstr("line 1: a trailing comma"));
  EXPECT_THAT(fault_of("{\r\n\"range\": [1, 2,]}"), HasSubstr("line 2: a trailing comma"));
  EXPECT_THAT(fault_of("{\n\"gain\": 0,5}"), HasSubstr("line 2: a decimal comma"));
  EXPECT_THAT(fault_of(R"({"gain": "0,5"})"), HasSubstr("decimal comma"));
  EXPECT_THAT(fault_of(R"({"range": [0,5, 2]})"), HasSubstr("decimal comma"));
  EXPECT_THAT(fault_of("{\"gain\": 1\n\"octaves\": 2}"),
              AllOf(HasSubstr("line 2"), HasSubstr("comma")));
  EXPECT_THAT(fault_of("{'gain': 1}"), HasSubstr("double quotes"));
  EXPECT_THAT(fault_of("{\"title\": \"H\xf6he\"}"), HasSubstr("not UTF-8"));
  EXPECT_THAT(fault_of("{\"gain\": 1"), HasSubstr("closing bracket"));
  EXPECT_THAT(fault_of(""), HasSubstr("no JSON"));
  EXPECT_THAT(fault_of(std::string("{} \0{", 5)), HasSubstr("NUL"));
}

TEST(ReadFile, RefusesWhatIsOverTheLimits) {
  EXPECT_THAT(fault_of(std::string(100000, '[')), HasSubstr("32 levels"));
  EXPECT_THAT(fault_of(std::string(300000, ' ')), HasSubstr("limit of 262144"));
  EXPECT_THAT(fault_of(R"({"shapes": [1, 2, 3, 4]})"), HasSubstr("at most 3"));
  EXPECT_THAT(fault_of(R"({"gain": "nan"})"), HasSubstr("must be a number"));
}

TEST(ReadSettings, ReadsAQuery) {
  const std::vector<Setting> query = {{"range", "-1,2.5"}, {"seed", "007"}, {"invert", "true"}};
  EXPECT_EQ(complete_json(read_settings(query, sample())),
            R"({"seed":"007","octaves":6,"invert":true,"range":[-1,2.5],"shapes":[]})");
}

TEST(ReadSettings, UsersTextStaysOnOneValidLine) {
  const std::vector<Setting> query = {{"a\r\n\xff", "1"}, {"seed", "\xc3"}};
  EXPECT_THAT([&] { read_settings(query, sample()); },
              ::testing::ThrowsMessage<InputError>(AllOf(
                  HasSubstr(R"(unknown parameter "a\x0d\x0a\xff")"), HasSubstr("not UTF-8"))));
}

TEST(Descriptions, BecomeSchemaAndTables) {
  EXPECT_EQ(schema_fragment(integer("n", 1, 32, "Count.").otherwise("6").in("m")),
            R"({"description":"Count.","type":"integer","minimum":1,"maximum":32,"default":6,)"
            R"("x-unit":"m"})");
  EXPECT_THAT(schema_document(sample(), "Sample"), HasSubstr(R"("type":{"const":"disc"})"));
  EXPECT_THAT(markdown_reference(sample()),
              AllOf(HasSubstr("| `octaves` | a whole number from 1 to 32 | `6` | O. |"),
                    HasSubstr("Keys of `box`:")));
}

}  // namespace
}  // namespace knoll::params
