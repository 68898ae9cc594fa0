package io.bennu.conformance.soak;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntFunction;

/** Clients that each have a thread and a connection. The first failure stops them all. */
final class Crowd {
  private final Random seeds;
  private final List<Thread> threads = new ArrayList<>();
  private final Map<String, LongAdder> steps = new TreeMap<>();
  private final CompletableFuture<Void> end = new CompletableFuture<>();

  Crowd(long seed) {
    seeds = new Random(seed);
  }

  /**
   * @param pauseMillis the mean time between a client's steps
   * @param urls which the clients take in turn
   */
  void add(String kind, int count, int pauseMillis, List<String> urls, IntFunction<Client> make)
      throws SQLException {
    LongAdder done = steps.computeIfAbsent(kind, name -> new LongAdder());
    for (int i = 0; i < count; i++) {
      Connection connection = DriverManager.getConnection(urls.get(i % urls.size()));
      Client client = make.apply(i);
      Random random = new Random(seeds.nextLong());
      String name = kind + " " + i;
      Thread thread = new Thread(() -> {
        try (connection) {
          while (!end.isDone()) {
            client.step(connection, random);
            done.increment();
            Thread.sleep(random.nextInt(2 * pauseMillis));
          }
        } catch (Exception | AssertionError e) {
          end.completeExceptionally(new AssertionError(name + " failed: " + e, e));
        }
      });
      thread.setDaemon(true);
      threads.add(thread);
      thread.start();
    }
  }

  int size() {
    return threads.size();
  }

  /** How many steps each kind of client has taken. */
  Map<String, LongAdder> steps() {
    return steps;
  }

  void runFor(Duration time) throws ExecutionException, InterruptedException {
    try {
      end.get(time.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException expected) {
      // No client has failed.
    }
  }

  /** Returns once every client has closed its connection. */
  void stop() throws InterruptedException {
    end.complete(null);
    for (Thread thread : threads) {
      thread.join();
    }
  }
}
