package dev.driftless.agent.config;

import dev.driftless.jdbc.JdbcWriter;
import dev.driftless.transport.HttpReceiver;
import dev.driftless.transport.ReceiverBuilder;
import java.net.InetSocketAddress;
import java.util.function.Supplier;

/** A receiver of the file, to which other agents push. */
public final class ReceiverPlan {
  private final Setting at;
  private final InetSocketAddress address;
  private final Supplier<JdbcWriter> writer;
  private final Steps<ReceiverBuilder> steps;

  ReceiverPlan(Setting entry, Databases databases) {
    Section section = entry.section(Form.RECEIVER);
    at = entry;
    address = Quantities.address(section.require("listen"));
    section.require("senders");
    section.require("tables");
    steps =
        new Steps<ReceiverBuilder>(section)
            .each("senders", Keys::oneOrTwo, ReceiverBuilder::sender)
            .with("tables", Setting::texts, ReceiverBuilder::tables);
    writer =
        Destination.writer(section.require("to").section(Form.DESTINATION, "database"), databases);
  }

  public String name() {
    return at.name();
  }

  public HttpReceiver start() {
    return at.blame(() -> steps.applyTo(HttpReceiver.on(address)).into(writer.get()).start());
  }
}
