package io.bennu.conformance.fuzz;

import io.bennu.api.error.BennuException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What lies behind the wire's decoders, which few changed bytes get past. An input picks a
 * statement of the {@link Scripts}, and goes on with edits of the plan or the DDL that it sends.
 */
final class PlansTarget implements FuzzTarget {
  /** A place, and a choice of what to put there. */
  private static final int EDIT_BYTES = 2;

  private static final int MOST_EDITS = 4;
  private static final Set<String> EDITED = Set.of("open", "run", "define");

  private final Scripts scripts = new Scripts();
  private final Map<Scripts.Line, List<Sent>> sent = new HashMap<>();

  private record Sent(String method, Object tree, Object rest) {}

  @Override
  public List<byte[]> seeds() {
    return Requests.lineNumbers(scripts.lines.size(), EDIT_BYTES);
  }

  @Override
  public boolean accepts(byte[] input) throws SQLException {
    if (input.length < Character.BYTES) {
      return false;
    }
    ByteBuffer in = ByteBuffer.wrap(input);
    Scripts.Line line = RecordEditor.pick(scripts.lines, in.getChar());
    if (!sent.containsKey(line)) {
      sent.put(line, sentBy(line));
    }
    List<Sent> calls = sent.get(line);
    if (calls.isEmpty()) {
      return false;
    }
    Sent last = calls.get(calls.size() - 1);
    Object tree = last.tree;
    for (int done = 0; done < MOST_EDITS && in.remaining() >= EDIT_BYTES; done++) {
      tree = RecordEditor.edit(tree, Byte.toUnsignedInt(in.get()), Byte.toUnsignedInt(in.get()));
    }
    RequestRecorder recorder = new RequestRecorder();
    try {
      recorder.see(last.method, tree, last.rest);
    } catch (BennuException cannotBeSent) {
      return false;
    }
    return WireTarget.serves(scripts.tablesOf(line.script()), recorder.packets());
  }

  private List<Sent> sentBy(Scripts.Line line) throws SQLException {
    List<Sent> calls = new ArrayList<>();
    var unused = scripts.runs(line, (method, arguments) -> {
      if (EDITED.contains(method)) {
        Object rest =
            arguments[1] instanceof Object[] parameters ? parameters.clone() : arguments[1];
        calls.add(new Sent(method, arguments[0], rest));
      }
    });
    return calls;
  }
}
