package io.bennu.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.bennu.cli.Script.Entry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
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
        .containsExactly(new Entry("A 'x\ny'", 4), new Entry("B", 6), new Entry("C", 7));
  }

  @ParameterizedTest
  @ValueSource(strings = {"/* never closed; B;", "A 'never closed; B;"})
  void passesOnWhatIsNeverClosed(String sql) throws IOException {
    assertThat(split(sql)).containsExactly(new Entry(sql, 1));
  }

  private static List<Entry> split(String text) throws IOException {
    Script script = new Script(new BufferedReader(new StringReader(text)));
    List<Entry> entries = new ArrayList<>();
    for (var entry = script.next(); entry.isPresent(); entry = script.next()) {
      entries.add(entry.get());
    }
    return entries;
  }
}
