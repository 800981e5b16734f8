//! PostgreSQL, which lets several runtimes share the leads and the work of delivering them.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use deadpool_postgres::{Manager, Object, Pool};
use tokio::time::timeout;
use tokio_postgres::types::{ToSql, Type};

use super::postgres_tls;
use super::sql::{Cell, Row, Statement};

const CONNECTIONS: usize = 12;
const CONNECT_TIME: Duration = Duration::from_secs(5);
const QUERY_TIME: Duration = Duration::from_secs(15);
/// Whatever the server's defaults: a commit is on disk, each statement sees what others committed, and a runtime that
/// vanishes keeps no lock.
const BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL synchronous_commit = on; \
                     SET LOCAL idle_in_transaction_session_timeout = '15s'; SET LOCAL client_min_messages = warning";

pub(super) struct Postgres(Pool);

/// A connection that goes back to the pool only if its work ended well, so none returns mid-transaction.
struct Borrowed(Option<Object>);

impl Drop for Borrowed {
    fn drop(&mut self) {
        drop(self.0.take().map(Object::take));
    }
}

impl Postgres {
    pub(super) fn new(location: &str) -> Result<Self> {
        let (config, tls) = postgres_tls::configure(location)?;
        Ok(Self(Pool::builder(Manager::new(config, tls)).max_size(CONNECTIONS).build()?))
    }

    pub(super) async fn read(&self, statement: Statement) -> Result<Vec<Row>> {
        self.with_connection(async |client| run(client, &statement).await).await
    }

    pub(super) async fn write(&self, statements: Vec<Statement>) -> Result<Vec<Row>> {
        self.with_connection(async |client| {
            client.batch_execute(BEGIN).await?;
            let mut rows = Vec::new();
            for statement in &statements {
                rows = run(client, statement).await?;
            }
            client.batch_execute("COMMIT").await.map(|()| rows)
        })
        .await
    }

    async fn with_connection<T>(
        &self,
        work: impl AsyncFnOnce(&Object) -> Result<T, tokio_postgres::Error>,
    ) -> Result<T> {
        let mut borrowed = Borrowed(None);
        let connected = timeout(CONNECT_TIME, self.0.get()).await.context("no connection to PostgreSQL in time")?;
        let client =
            borrowed.0.insert(connected.map_err(|error| anyhow!("{}", anyhow::Error::new(error).root_cause()))?);
        let outcome = timeout(QUERY_TIME, work(client)).await.context("no answer from PostgreSQL in time")?;
        // The server's "detail" can quote a row, and so a lead.
        let value = outcome.map_err(|error| {
            error.as_db_error().map(|told| anyhow!("{}", told.message())).unwrap_or_else(|| error.into())
        })?;
        drop(borrowed.0.take());
        Ok(value)
    }
}

async fn run(client: &Object, statement: &Statement) -> Result<Vec<Row>, tokio_postgres::Error> {
    let (types, values): (Vec<Type>, Vec<_>) = statement.parameters.iter().map(parameter).unzip();
    let rows = client.query(&client.prepare_typed_cached(&statement.sql, &types).await?, &values).await?;
    let cells = |row: &tokio_postgres::Row| {
        let cell = |(at, column): (usize, &tokio_postgres::Column)| match *column.type_() {
            Type::INT8 => row.try_get(at).map(Cell::Int),
            _ => row.try_get(at).map(Cell::Text),
        };
        row.columns().iter().enumerate().map(cell).collect::<Result<_, _>>().map(Row::new)
    };
    rows.iter().map(cells).collect()
}

fn parameter(cell: &Cell) -> (Type, &(dyn ToSql + Sync)) {
    match cell {
        Cell::Int(number) => (Type::INT8, number),
        Cell::Text(text) => (Type::TEXT, text),
    }
}
