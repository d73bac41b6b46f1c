package dev.driftless.examples.spring;

import dev.driftless.core.Pipeline;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

/** An application that takes an order and gives up another, while {@link SalesSync} runs. */
@SpringBootApplication
public class Shop {
  public static void main(String[] args) throws InterruptedException {
    try (ConfigurableApplicationContext app = SpringApplication.run(Shop.class, args)) {
      Pipeline sales = app.getBean(Pipeline.class);
      awaitDelivery(sales);
      printWarehouse("At the start", app);

      JdbcClient shop = app.getBean(JdbcClient.class);
      TransactionTemplate transactions = app.getBean(TransactionTemplate.class);
      transactions.executeWithoutResult(
          tx -> shop.sql("INSERT INTO orders VALUES (2, 'South')").update());
      transactions.executeWithoutResult(
          tx -> {
            shop.sql("INSERT INTO orders VALUES (3, 'East')").update();
            tx.setRollbackOnly();
          });
      awaitDelivery(sales);
      printWarehouse("After a commit and a rollback", app);
    }
  }

  private static void awaitDelivery(Pipeline sales) throws InterruptedException {
    while (!sales.verify().isInSync()) {
      Thread.sleep(100);
    }
  }

  private static void printWarehouse(String title, ApplicationContext app) {
    String url = app.getEnvironment().getRequiredProperty("warehouse.url");
    JdbcClient warehouse = JdbcClient.create(new DriverManagerDataSource(url));
    System.out.println(
        title + ": " + warehouse.sql("SELECT * FROM orders ORDER BY id").query().listOfRows());
  }
}
