package io.bennu.cluster.oracle;

import io.bennu.api.error.SqlError;
import io.bennu.api.io.ByteReader;
import io.bennu.api.io.ByteWriter;
import io.bennu.api.key.Key;
import io.bennu.api.key.KeyRange;
import io.bennu.engine.block.Stamp;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The bytes of the parts of requests and replies. */
final class Messages {
  /** More would push the clock ahead by minutes. */
  private static final long MAX_ROWS = 1L << 34;

  private static final int MAX_ENTRY_KEY_BYTES = 16 << 10;

  private Messages() {}

  private static <T> void putList(
      ByteWriter out, Collection<T> items, BiConsumer<ByteWriter, T> item) {
    out.putCount(items.size());
    for (T each : items) {
      item.accept(out, each);
    }
  }

  static void putLongs(ByteWriter out, Collection<Long> numbers) {
    putList(out, numbers, ByteWriter::putLong);
  }

  static List<Long> getLongs(ByteReader in) {
    return in.getList(ByteReader::getLong);
  }

  static void putArray(ByteWriter out, long[] numbers) {
    out.putCount(numbers.length);
    for (long number : numbers) {
      out.putLong(number);
    }
  }

  static long[] getArray(ByteReader in) {
    long[] numbers = new long[in.getItemCount()];
    Arrays.setAll(numbers, i -> in.getLong());
    return numbers;
  }

  static void putEntries(ByteWriter out, List<Oracle.Entry> entries) {
    out.putCount(entries.size());
    for (Oracle.Entry entry : entries) {
      out.putBytes(entry.key());
      putValue(out, entry.value());
    }
  }

  static List<Oracle.Entry> getEntries(ByteReader in) {
    return in.getList(unused -> new Oracle.Entry(getEntryKey(in), getValue(in)));
  }

  static byte[] getEntryKey(ByteReader in) {
    byte[] key = in.getBytes();
    if (key.length > MAX_ENTRY_KEY_BYTES) {
      throw SqlError.LIMIT_EXCEEDED.with(
          "The key of a catalog entry has more than " + MAX_ENTRY_KEY_BYTES + " bytes.");
    }
    return key;
  }

  static void putValue(ByteWriter out, byte @Nullable [] value) {
    out.putBoolean(value != null);
    if (value != null) {
      out.putBytes(value);
    }
  }

  static byte @Nullable [] getValue(ByteReader in) {
    return in.getBoolean() ? in.getBytes() : null;
  }

  static void putStamp(ByteWriter out, Stamp stamp) {
    out.putLong(stamp.timestamp());
    out.putLong(stamp.commit());
    out.putBoolean(stamp.backdated());
  }

  static Stamp getStamp(ByteReader in) {
    return new Stamp(in.getLong(), in.getLong(), in.getBoolean());
  }

  static void putVerdict(ByteWriter out, Verdict verdict) {
    if (verdict instanceof Verdict.Committed committed) {
      out.putByte('c');
      putStamp(out, committed.stamp());
    } else if (verdict instanceof Verdict.RowLocked locked) {
      out.putByte('r');
      out.putLong(locked.tableId());
    } else if (verdict instanceof Verdict.StaleCatalog) {
      out.putByte('s');
    } else {
      out.putByte(verdict instanceof Verdict.TableLocked ? 't' : 'o');
    }
  }

  static Verdict getVerdict(ByteReader in) {
    return switch (in.getByte()) {
      case 'c' -> new Verdict.Committed(getStamp(in));
      case 'r' -> new Verdict.RowLocked(in.getLong());
      case 's' -> new Verdict.StaleCatalog();
      case 't' -> new Verdict.TableLocked();
      case 'o' -> new Verdict.Overtaken();
      default -> throw SqlError.PROTOCOL_VIOLATION.with("The oracle's verdict is unknown.");
    };
  }

  /** The oracle knows a session only by its lock's ticket, which takes the session's place. */
  static void putProposal(ByteWriter out, Proposal proposal, long ticket) {
    out.putLong(proposal.transaction());
    out.putLong(ticket);
    out.putString(proposal.tenant());
    out.putLong(proposal.chosenTimestamp());
    out.putLong(proposal.rowCount());
    out.putBoolean(proposal.force());
    out.putLong(proposal.catalogVersion());
    out.putLong(proposal.judgedAt());
    out.putLong(proposal.deadline());
    out.putBoolean(proposal.needsLock());
    putList(out, proposal.written(), Messages::putKeys);
    putList(out, proposal.read(), Messages::putKeys);
    putList(out, proposal.locked(), Messages::putKeys);
    out.putCount(proposal.unlocked().size());
    for (Proposal.Unlocked rows : proposal.unlocked()) {
      out.putLong(rows.readCommit());
      putKeys(out, rows.keys());
    }
  }

  static Proposal getProposal(ByteReader in) {
    Proposal proposal = new Proposal(
        in.getLong(),
        in.getLong(),
        in.getString(),
        in.getLong(),
        in.getLong(),
        in.getBoolean(),
        in.getLong(),
        in.getLong(),
        in.getLong(),
        in.getBoolean(),
        in.getList(Messages::getKeys),
        in.getList(Messages::getKeys),
        in.getList(Messages::getKeys),
        in.getList(unused -> new Proposal.Unlocked(in.getLong(), getKeys(in))));
    if (proposal.rowCount() < 0 || proposal.rowCount() > MAX_ROWS) {
      throw SqlError.BAD_ARGUMENT.with("A commit cannot have " + proposal.rowCount() + " rows.");
    }
    return proposal;
  }

  static void putKeysOfCommits(ByteWriter out, List<Proposal.Keys> keys) {
    putList(out, keys, Messages::putKeys);
  }

  private static void putKeys(ByteWriter out, Proposal.Keys exact) {
    Proposal.Keys keys = KeySets.bounded(exact);
    out.putLong(keys.tableId());
    out.putCount(keys.points().size());
    for (Key key : keys.points()) {
      out.putBytes(key.bytes());
    }
    out.putCount(keys.ranges().size());
    for (KeyRange range : keys.ranges()) {
      out.putBytes(range.start().bytes());
      putValue(out, range.end().isMax() ? null : range.end().bytes());
    }
  }

  static Proposal.Keys getKeys(ByteReader in) {
    return KeySets.ordered(new Proposal.Keys(
        in.getLong(),
        in.getList(item -> Key.wrap(item.getBytes())),
        in.getList(Messages::getRange)));
  }

  private static KeyRange getRange(ByteReader in) {
    Key start = Key.wrap(in.getBytes());
    byte[] last = getValue(in);
    Key end = last == null ? Key.MAX : Key.wrap(last);
    if (start.compareTo(end) >= 0) {
      throw SqlError.PROTOCOL_VIOLATION.with("A commit names an empty range of keys.");
    }
    return new KeyRange(start, end);
  }
}
