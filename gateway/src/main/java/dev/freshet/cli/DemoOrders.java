package dev.freshet.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.cli.client.ApiClient;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/// Keeps `demo.live_orders` changing through the bulk endpoint, as an application would: orders are
/// placed, move on, and are deleted once they are the oldest.
final class DemoOrders {
  static final int OPEN_ORDERS = 400;

  private static final String TABLE = "live_orders";

  /// As in `demo.sql`. A table with any other description is the user's own.
  private static final String DESCRIPTION =
      "Generated sample data: orders that change while freshet demo runs";

  private static final Duration PAUSE = Duration.ofMillis(500);
  private static final List<String> STATUSES = List.of("placed", "packed", "shipped", "delivered");
  private static final List<Category> CATEGORIES =
      List.of(
          new Category("Paper", 7),
          new Category("Ink", 32),
          new Category("Electronics", 85),
          new Category("Storage", 24),
          new Category("Lighting", 48),
          new Category("Furniture", 210));

  private record Category(String name, int price) {}

  private record Order(long id, int step, String category, BigDecimal amount) {}

  private final ApiClient client;
  private final RandomGenerator random;

  /// The oldest first.
  private final List<Order> orders = new ArrayList<>();

  private long lastId;
  private boolean inStep;

  DemoOrders(ApiClient client, RandomGenerator random) {
    this.client = client;
    this.random = random;
    while (orders.size() < OPEN_ORDERS) {
      orders.add(newOrder(random.nextInt(STATUSES.size())));
    }
  }

  boolean ownsTable() {
    return client.table("demo", TABLE).path("description").asText().equals(DESCRIPTION);
  }

  /// Sends changes until the table refuses them, as it does once it is dropped.
  void flow() throws InterruptedException {
    while (true) {
      try {
        send();
      } catch (FreshetException failure) {
        if (failure.reason() != Reason.BACKEND_ERROR) {
          throw failure;
        }
      }
      Thread.sleep(PAUSE);
    }
  }

  /// One commit. The first, and the one after a failure, replaces all the table's rows.
  void send() {
    ArrayNode changes = JsonNodeFactory.instance.arrayNode();
    if (inStep) {
      advance(changes.addObject().put("table", TABLE).putArray("rows"));
    } else {
      changes.addObject().put("table", TABLE).put("truncate", true);
      ArrayNode rows = changes.addObject().put("table", TABLE).putArray("rows");
      orders.forEach(order -> upsert(rows.addObject(), order));
    }
    inStep = false;
    client.change("demo", changes);
    inStep = true;
  }

  private void advance(ArrayNode rows) {
    for (int placed = random.nextInt(1, 6); placed > 0; placed--) {
      rows.addObject().put("order_id", orders.removeFirst().id()).put("_CHANGE_TYPE", "DELETE");
      orders.add(newOrder(0));
      upsert(rows.addObject(), orders.getLast());
    }
    for (int tries = random.nextInt(4, 14); tries > 0; tries--) {
      int at = random.nextInt(orders.size());
      Order order = orders.get(at);
      if (order.step() + 1 < STATUSES.size()) {
        orders.set(at, new Order(order.id(), order.step() + 1, order.category(), order.amount()));
        upsert(rows.addObject(), orders.get(at));
      }
    }
  }

  private Order newOrder(int step) {
    Category category = CATEGORIES.get(random.nextInt(CATEGORIES.size()));
    long cents = (long) category.price() * random.nextInt(60, 400);
    return new Order(++lastId, step, category.name(), BigDecimal.valueOf(cents, 2));
  }

  private static void upsert(ObjectNode row, Order order) {
    row.put("_CHANGE_TYPE", "UPSERT")
        .put("order_id", order.id())
        .put("status", STATUSES.get(order.step()))
        .put("category", order.category())
        .put("amount", order.amount().toPlainString())
        .put("updated_at", Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
  }
}
