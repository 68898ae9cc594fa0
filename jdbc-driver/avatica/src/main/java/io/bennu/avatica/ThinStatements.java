package io.bennu.avatica;

import io.bennu.api.memory.Expendable;
import io.bennu.avatica.thin.Call;
import io.bennu.jdbc.session.Backend;
import io.bennu.jdbc.session.Compiled;
import io.bennu.jdbc.session.ResultShape;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The statements that one thin session prepared last. Others are prepared again when they run. */
final class ThinStatements {
  private static final int MAX_STATEMENTS = 256;
  private static final int MAX_CHARACTERS = 1 << 20;

  private final Backend session;
  private final Expendable<Recent> recent = new Expendable<>(Recent::new);
  private long shapes;

  private static final class Recent {
    final Map<Call.Text, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    private long characters;

    void add(Call.Text text, Entry entry) {
      if (entries.put(text, entry) == null) {
        characters += text.sql().length();
      }
      Iterator<Call.Text> oldest = entries.keySet().iterator();
      while (entries.size() > MAX_STATEMENTS
          || (characters > MAX_CHARACTERS && entries.size() > 1)) {
        characters -= oldest.next().sql().length();
        oldest.remove();
      }
    }
  }

  /** A statement, and the columns that it last returned. */
  final class Entry {
    final Compiled command;
    private @Nullable ResultShape shape;
    private long number;

    private Entry(Compiled command) {
      this.command = command;
    }

    /** The same number for as long as the statement's columns stay the same. */
    long numberOf(ResultShape now) {
      if (now != shape) {
        shape = now;
        number = ++shapes;
      }
      return number;
    }
  }

  ThinStatements(Backend session) {
    this.session = session;
  }

  Entry find(Call.Text text) {
    Entry entry = recent.get().entries.get(text);
    return entry != null ? entry : prepare(text);
  }

  Entry prepare(Call.Text text) {
    Entry entry = new Entry(inItsSchema(text));
    recent.get().add(text, entry);
    return entry;
  }

  private Compiled inItsSchema(Call.Text text) {
    String current = session.defaultSchema();
    session.setDefaultSchema(text.schema());
    try {
      return session.prepare(text.sql(), text.keys());
    } finally {
      session.setDefaultSchema(current);
    }
  }
}
