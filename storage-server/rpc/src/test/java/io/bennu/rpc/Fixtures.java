package io.bennu.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.bennu.api.Commit;
import io.bennu.api.Cursor;
import io.bennu.api.ReadView;
import io.bennu.api.Store;
import io.bennu.api.Write;
import io.bennu.api.access.Login;
import io.bennu.api.catalog.CatalogObject;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.api.plan.Plan;
import io.bennu.api.type.DataType;
import io.bennu.api.vector.Batch;
import io.bennu.api.vector.BatchBuilder;
import io.bennu.rpc.client.RemoteStoreProvider;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests of this module share. */
public final class Fixtures {
  static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  /** Only a test that is failing waits this long. */
  static final Duration PATIENCE = Duration.ofSeconds(30);

  private Fixtures() {}

  static Store connect(int port) {
    return connect(port, PATIENCE);
  }

  static Store connect(int port, Duration timeout) {
    return connect(port, CatalogObject.GLOBAL, timeout);
  }

  static Store connect(int port, String tenant, Duration timeout) {
    return new RemoteStoreProvider().connect("//127.0.0.1:" + port, Login.owner(tenant), timeout);
  }

  static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  static Batch batch(List<DataType> types, List<List<Object>> rows) {
    BatchBuilder builder = new BatchBuilder(types, rows.size());
    for (List<Object> row : rows) {
      for (int i = 0; i < types.size(); i++) {
        builder.column(i).appendValue(types.get(i), row.get(i));
      }
      builder.endRow();
    }
    return builder.batch();
  }

  static List<List<Object>> rows(List<DataType> types, Batch batch) {
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < batch.rowCount(); row++) {
      List<Object> values = new ArrayList<>();
      for (int i = 0; i < types.size(); i++) {
        values.add(batch.column(i).box(types.get(i), batch.position(row)));
      }
      rows.add(values);
    }
    return rows;
  }

  /** Reads the rest of a cursor and closes it. */
  static List<List<Object>> drain(List<DataType> types, Cursor cursor) {
    try (cursor) {
      List<List<Object>> rows = new ArrayList<>();
      for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
        rows.addAll(rows(types, batch));
      }
      return rows;
    }
  }

  static List<List<Object>> run(Store store, Plan plan, ReadView view, Object... parameters) {
    return drain(plan.types(), store.prepare(plan).open(parameters, view));
  }

  static long commit(Store store, Write... writes) {
    return store.commit(new Commit(List.of(writes), Commit.CLOCK));
  }

  /** Checks the kind of failure, and returns an assertion on its message. */
  public static AbstractStringAssert<?> assertFails(SqlError error, ThrowingCallable call) {
    Throwable thrown = catchThrowable(call);
    if (thrown instanceof ExecutionException) {
      thrown = thrown.getCause();
    }
    assertThat(thrown).isInstanceOf(BennuException.class);
    assertThat(((BennuException) thrown).error()).as(thrown.getMessage()).isEqualTo(error);
    return assertThat(thrown.getMessage());
  }

  static <T> Future<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  static <T> T result(Future<T> future) throws Exception {
    return future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }

  static void eventually(String what, BooleanSupplier condition) throws InterruptedException {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      assertThat(Duration.ofNanos(System.nanoTime() - start))
          .as("wait until " + what)
          .isLessThan(PATIENCE);
      Thread.sleep(2);
    }
  }

  /** Gives something that should not happen the time to happen. */
  static void settle() throws InterruptedException {
    Thread.sleep(150);
  }
}
