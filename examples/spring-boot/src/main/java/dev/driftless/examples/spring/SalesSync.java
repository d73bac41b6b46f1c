package dev.driftless.examples.spring;

import dev.driftless.cdc.TriggerQueue;
import dev.driftless.core.Pipeline;
import dev.driftless.jdbc.Database;
import dev.driftless.jdbc.JdbcWriter;
import javax.sql.DataSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** All that a host adds. Spring closes the pipeline first, and then the pools that it uses. */
@Configuration
class SalesSync {
  @Bean
  Database warehouse(@Value("${warehouse.url}") String url) {
    return Database.connect(url);
  }

  @Bean(initMethod = "start")
  @DependsOnDatabaseInitialization
  Pipeline sales(DataSource pool, Database warehouse) {
    return Pipeline.named("sales")
        .from(TriggerQueue.of(Database.of(pool).table("orders")))
        .to(JdbcWriter.into(warehouse).createMissingTables())
        .build();
  }
}
