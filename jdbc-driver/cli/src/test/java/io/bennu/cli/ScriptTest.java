package io.bennu.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cli.Script.Entry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'a;b', 'it''s;'",
        "SELECT \"a;\"\"b\"",
        "SELECT '--', '/*', '\"'",
        "SELECT 'ends in \\'",
        "SELECT E'\\';', e'a''\\';\\\\'",
        "SELECT a LIKE'\\'",
        "SELECT 1 -- it's; here\n",
        "SELECT 1 // it's; here\n",
        "SELECT /*+ it's; **/ 4/2 - -1",
      })
  void splitsOnlyOutsideQuotesAndComments(String sql) throws IOException {
    assertThat(split(sql + ";" + sql)).extracting(Entry::sql).containsExactly(sql, sql);
  }

  @Test
  void knowsTheLineOfEachFirstWord() throws IOException {
    assertThat(split("-- a\r\n\r\n/* b\n*/ A 'x\ny';;\n ; B;\nC; -- end"))
        .containsExactly(
            new Entry("A 'x\ny'", 4, 4, true),
            new Entry("B", 6, 4, true),
            new Entry("C", 7, 1, true));
  }

  @Test
  void aReturnAloneEndsALine() throws IOException {
    assertThat(split("A;\r-- a\r\rB;\r\nC;")).extracting(Entry::line).containsExactly(1, 4, 5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/* never closed; B;", "A 'never closed; B;"})
  void passesOnWhatIsNeverClosed(String sql) throws IOException {
    assertThat(split(sql)).containsExactly(new Entry(sql, 1, 1, false));
  }

  @Test
  void aCommandOrAHashCommentEndsWithItsLine() throws IOException {
    assertThat(split("# it's\n!tables\r\n\\d t;\nA\n!= 1;"))
        .extracting(Entry::sql)
        .containsExactly("!tables", "\\d t", "A\n!= 1");
  }

  private static List<Entry> split(String text) throws IOException {
    Script script = new Script(text, false);
    List<Entry> entries = new ArrayList<>();
    for (var entry = script.next(); entry.isPresent(); entry = script.next()) {
      entries.add(entry.get());
    }
    return entries;
  }
}
