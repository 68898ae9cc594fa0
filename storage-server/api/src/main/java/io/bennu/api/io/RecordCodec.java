package io.bennu.api.io;

import io.bennu.api.error.SqlError;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Plans, statements and catalog entries as bytes, for the disk and the wire. A record's declaration
 * is its format, so changing a stored record changes the disk format. Only the types that the root
 * type declares can be made from bytes.
 *
 * <pre>
 * boolean (1)   int, zigzag LEB128   long, double (8)   Object, as {@link ValueCodec}
 * Key  whether it is the greatest (1), length, bytes
 * anything else  a count: 0 for null, 1 if it follows, n + 2 for the nth shared thing so far
 *   String, byte[]    length, bytes
 *   List, Map         count, items or keys and values
 *   enum              its name; shared
 *   record            the number of components, then each; shared. See {@link Added}
 *   sealed interface  the name of its case (Scan, IndexDdl.Drop), shared; then that record's contents
 * </pre>
 *
 * A thing is numbered once it has been written in full. Cases are not shared, so a few bytes cannot
 * stand for a huge tree.
 */
public final class RecordCodec<T> {
  /** The most records within each other, such as plan nodes and expressions. */
  public static final int MAX_NESTING = 1_000;

  private final Class<T> type;
  private final @Nullable Recurring recurring;
  private final boolean foreign;

  /** Found at first use, which loads every case of a sealed type. */
  private volatile @Nullable Shape shape;

  private RecordCodec(Class<T> type, @Nullable Recurring recurring, boolean foreign) {
    this.type = type;
    this.recurring = recurring;
    this.foreign = foreign;
  }

  private Shape shape() {
    Shape found = shape;
    if (found == null) {
      found = Shapes.of(type);
      shape = found;
    }
    return found;
  }

  /** For a record, or a sealed interface of records. Keep the result: any thread may use it. */
  public static <T> RecordCodec<T> of(Class<T> type) {
    return new RecordCodec<>(type, null, false);
  }

  /** Likewise for bytes that anyone may have made. It refuses a null that is not declared. */
  public static <T> RecordCodec<T> foreign(Class<T> type) {
    return new RecordCodec<>(type, null, true);
  }

  /** A codec of another format, in which these immutable parts are {@link Recurring}. */
  public RecordCodec<T> withRecurring(Class<? extends Record> part) {
    return new RecordCodec<>(type, new Recurring(part), foreign);
  }

  public void write(T value, ByteWriter out) {
    shape().write(value, new Shape.Writing(out, recurring));
  }

  public T read(ByteReader in) {
    return present(shape().read(new Shape.Reading(in, recurring, foreign)));
  }

  /** A count, then each item on its own. */
  public void writeList(List<? extends T> values, ByteWriter out) {
    out.putCount(values.size());
    values.forEach(value -> write(value, out));
  }

  public List<T> readList(ByteReader in) {
    return in.getList(this::read);
  }

  public byte[] toBytes(T value) {
    ByteWriter out = new ByteWriter(256);
    write(value, out);
    return out.toArray();
  }

  public T fromBytes(byte[] bytes) {
    return read(new ByteReader(bytes));
  }

  private T present(@Nullable Object value) {
    if (value == null) {
      throw SqlError.DAMAGED_DATA.with("A record is empty.");
    }
    return type.cast(value);
  }
}
