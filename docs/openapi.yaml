openapi: 3.0.3
info:
  title: Site Portal
  version: '1'
  description: CRR publishing, APEL accounting and cloud capacity for a WLCG grid
    site.
paths:
  /api/v1/accounting/batch-accounts/:
    get:
      operationId: accounting_batch_accounts_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: queue
        schema:
          type: string
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: site
        schema:
          type: integer
      - in: query
        name: source
        schema:
          type: integer
      - in: query
        name: user
        schema:
          type: string
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedAccountList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/batch-accounts/{id}/:
    get:
      operationId: accounting_batch_accounts_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Account'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/benchmarks/:
    get:
      operationId: accounting_benchmarks_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: nodes
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: queue
        schema:
          type: string
      - in: query
        name: site
        schema:
          type: integer
      - in: query
        name: submit_host
        schema:
          type: string
      - in: query
        name: type
        schema:
          type: string
          enum:
          - HEPSPEC
          - HEPscore23
          - Si2k
        description: |-
          * `Si2k` - Si2k
          * `HEPSPEC` - HEPSPEC
          * `HEPscore23` - HEPscore23
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedBenchmarkList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: accounting_benchmarks_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BenchmarkRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Benchmark'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/benchmarks/{id}/:
    get:
      operationId: accounting_benchmarks_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Benchmark'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: accounting_benchmarks_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BenchmarkRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Benchmark'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: accounting_benchmarks_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedBenchmarkRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Benchmark'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: accounting_benchmarks_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/benchmarks/{id}/matches/:
    get:
      operationId: accounting_benchmarks_matches_retrieve
      description: How many jobs of the last 30 days it applied to.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Matches'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/brokers/:
    get:
      operationId: accounting_brokers_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: enabled
        schema:
          type: boolean
      - in: query
        name: host
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedBrokerList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: accounting_brokers_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BrokerRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Broker'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/brokers/{id}/:
    get:
      operationId: accounting_brokers_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Broker'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: accounting_brokers_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BrokerRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Broker'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: accounting_brokers_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedBrokerRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Broker'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: accounting_brokers_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/brokers/{id}/send/:
    post:
      operationId: accounting_brokers_send_create
      description: Send what waits in the outbox to the enabled broker now.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/ce-records/:
    get:
      operationId: accounting_ce_records_list
      parameters:
      - in: query
        name: cluster
        schema:
          type: string
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: query
        name: identity
        schema:
          type: integer
      - in: query
        name: matched
        schema:
          type: boolean
      - in: query
        name: month
        schema:
          type: string
        description: 'A UTC month: YYYY-MM.'
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: search
        schema:
          type: string
        description: A whole job id, or a part of a DN.
      - in: query
        name: site
        schema:
          type: integer
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedCeRecordList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/ce-records/{id}/:
    get:
      operationId: accounting_ce_records_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CeRecord'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/comparisons/:
    get:
      operationId: accounting_comparisons_list
      description: The portal's figures beside reported ones, wherever both have a
        CE and month.
      parameters:
      - in: query
        name: month
        schema:
          type: array
          items:
            type: string
            pattern: ^[0-9]{4}-(0[1-9]|1[0-2])$
            description: YYYY-MM, in UTC.
          default: []
          maxItems: 500
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: site
        schema:
          type: array
          items:
            type: integer
          default: []
          maxItems: 500
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedComparisonList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/daily-usage/:
    get:
      operationId: accounting_daily_usage_list
      parameters:
      - in: query
        name: cluster
        schema:
          type: string
      - in: query
        name: day
        schema:
          type: string
          format: date
      - in: query
        name: day__gte
        schema:
          type: string
          format: date
      - in: query
        name: day__lte
        schema:
          type: string
          format: date
      - in: query
        name: infrastructure
        schema:
          type: string
          enum:
          - grid
          - local
        description: |-
          * `grid` - grid
          * `local` - local
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: queue
        schema:
          type: string
      - in: query
        name: site
        schema:
          type: integer
      - in: query
        name: submit_host
        schema:
          type: string
      - in: query
        name: vo
        schema:
          type: string
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedDailyUsageList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/daily-usage/{id}/:
    get:
      operationId: accounting_daily_usage_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DailyUsage'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/forgotten-jobs/:
    get:
      operationId: accounting_forgotten_jobs_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: site
        schema:
          type: integer
      - in: query
        name: source
        schema:
          type: integer
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedForgettingList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/forgotten-jobs/{id}/:
    get:
      operationId: accounting_forgotten_jobs_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Forgetting'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/forgotten-jobs/{id}/read-back/:
    post:
      operationId: accounting_forgotten_jobs_read_back_create
      description: Store the saved jobs and CE records again, in a source of any site.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReadBackOptionsRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReplacePlan'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/forgotten-jobs/no-source/:
    post:
      operationId: accounting_forgotten_jobs_no_source_create
      description: Forget a site's jobs and CE records that record no source.
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NoSourceOptionsRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ForgetPlan'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/grid-identities/:
    get:
      operationId: accounting_grid_identities_list
      parameters:
      - in: query
        name: ce_id
        schema:
          type: string
      - in: query
        name: dn
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: site
        schema:
          type: integer
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedIdentityList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/grid-identities/{id}/:
    get:
      operationId: accounting_grid_identities_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Identity'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/jobs/:
    get:
      operationId: accounting_jobs_list
      description: Jobs, the last to end first, with the CE record, mapping rules
        and benchmarks applied.
      parameters:
      - in: query
        name: account
        schema:
          type: integer
      - in: query
        name: cluster
        schema:
          type: string
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: query
        name: ended_before
        schema:
          type: integer
        description: Epoch seconds.
      - in: query
        name: ended_from
        schema:
          type: integer
        description: Epoch seconds.
      - in: query
        name: gpus
        schema:
          type: integer
      - in: query
        name: has_gpus
        schema:
          type: boolean
      - in: query
        name: identity
        schema:
          type: integer
      - in: query
        name: infrastructure
        schema:
          type: string
          enum:
          - grid
          - local
        description: |-
          * `grid` - grid
          * `local` - local
      - in: query
        name: month
        schema:
          type: string
        description: 'A UTC month: YYYY-MM.'
      - in: query
        name: node
        schema:
          type: string
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: queue
        schema:
          type: string
      - in: query
        name: search
        schema:
          type: string
        description: A whole job id, node, cluster or user name, or a part of a DN.
      - in: query
        name: site
        schema:
          type: integer
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedJobList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/jobs/{id}/:
    get:
      operationId: accounting_jobs_retrieve
      description: Jobs, the last to end first, with the CE record, mapping rules
        and benchmarks applied.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/log-files/:
    get:
      operationId: accounting_log_files_list
      parameters:
      - in: query
        name: is_ce_log
        schema:
          type: boolean
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: rejected__gte
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: source
        schema:
          type: integer
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedLogFileList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/log-files/{id}/:
    get:
      operationId: accounting_log_files_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LogFile'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/log-files/{id}/reread/:
    post:
      operationId: accounting_log_files_reread_create
      description: Read the file again from its start. Its jobs stay, and count once.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ReplaceOptionsRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReplacePlan'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/log-sources/:
    get:
      operationId: accounting_log_sources_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: enabled
        schema:
          type: boolean
      - in: query
        name: format
        schema:
          type: string
          enum:
          - arc
          - arc-ce
          - htcondor
          - lsf
          - pbs
          - records
          - sge
          - slurm
        description: |-
          Of the batch logs. CE logs are recognised by their content.

          * `htcondor` - HTCondor
          * `arc` - ARC
          * `arc-ce` - ARC, for CE records only
          * `slurm` - Slurm
          * `lsf` - LSF
          * `pbs` - PBS or Torque
          * `sge` - Grid Engine
          * `records` - Job records
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: site
        schema:
          type: integer
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedLogSourceList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: accounting_log_sources_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LogSourceRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LogSource'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/log-sources/{id}/:
    get:
      operationId: accounting_log_sources_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LogSource'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: accounting_log_sources_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/LogSourceRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LogSource'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: accounting_log_sources_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedLogSourceRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/LogSource'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: accounting_log_sources_destroy
      description: Delete the source and its shippers. Its jobs stay, unless `forget_jobs`
        is set.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: query
        name: forget_jobs
        schema:
          type: boolean
          default: false
        description: Forget its jobs and CE records first, in a task.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/log-sources/{id}/forget/:
    post:
      operationId: accounting_log_sources_forget_create
      description: Remove the source's jobs and CE records, and save a copy that can
        be read back.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ForgetOptionsRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ForgetPlan'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/log-sources/{id}/move/:
    post:
      operationId: accounting_log_sources_move_create
      description: Give the source another time zone or cluster, and move all that
        it has stored.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MoveOptionsRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MovePlan'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/log-sources/{id}/move-to-site/:
    post:
      operationId: accounting_log_sources_move_to_site_create
      description: Give the source to another site, with its jobs, CE records, files
        and shippers.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SiteMoveOptionsRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SiteMovePlan'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/log-sources/{id}/read/:
    post:
      operationId: accounting_log_sources_read_create
      description: Read what is new in the source's logs now.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/log-sources/{id}/upload/:
    post:
      operationId: accounting_log_sources_upload_create
      description: Send batch logs and CE logs. Sending one twice, or again once it
        has grown, is safe.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/UploadRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReplacePlan'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/mapping-rules/:
    get:
      operationId: accounting_mapping_rules_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: field
        schema:
          type: string
          title: Match on
          enum:
          - charged_group
          - dn
          - issuer
          - queue
          - token
          - user
        description: |-
          * `charged_group` - CHARGEDSAAP
          * `user` - User name
          * `queue` - Queue
          * `issuer` - Token issuer
          * `dn` - DN or token subject
          * `token` - Token issuer,subject
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: site
        schema:
          type: integer
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedMappingRuleList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: accounting_mapping_rules_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MappingRuleRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MappingRule'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/mapping-rules/{id}/:
    get:
      operationId: accounting_mapping_rules_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MappingRule'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: accounting_mapping_rules_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MappingRuleRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MappingRule'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: accounting_mapping_rules_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedMappingRuleRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MappingRule'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: accounting_mapping_rules_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/mapping-rules/{id}/matches/:
    get:
      operationId: accounting_mapping_rules_matches_retrieve
      description: How many jobs of the last 30 days it applied to.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Matches'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/months/:
    get:
      operationId: accounting_months_list
      parameters:
      - in: query
        name: frozen
        schema:
          type: boolean
      - in: query
        name: month
        schema:
          type: string
        description: 'A UTC month: YYYY-MM.'
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: site
        schema:
          type: integer
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedMonthList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/months/{id}/:
    get:
      operationId: accounting_months_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Month'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/months/{id}/preview/:
    get:
      operationId: accounting_months_preview_retrieve
      description: What publishing would write now. It needs the permission for personal
        data.
      parameters:
      - in: query
        name: again
        schema:
          type: boolean
          default: false
        description: The whole month, changed or not.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      - in: query
        name: message
        schema:
          type: integer
          maximum: 1000000
          minimum: 1
          default: 1
        description: Which message to show.
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Preview'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/months/{id}/publish/:
    post:
      operationId: accounting_months_publish_create
      description: Publish all of this month, whether or not it has changed.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/months/{id}/reconciliation/:
    get:
      operationId: accounting_months_reconciliation_retrieve
      description: The month's jobs at each step from the logs to APEL.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Reconciliation'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/months/{id}/release/:
    post:
      operationId: accounting_months_release_create
      description: 'APEL has cleared this held month: drop the record of it, and publish
        it afresh.'
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/months/{id}/take-back/:
    post:
      operationId: accounting_months_take_back_create
      description: Remove the month's messages from the outbox and the record, if
        none has been sent.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/months/{id}/thaw/:
    post:
      operationId: accounting_months_thaw_create
      description: Let a frozen month take jobs again. Its summaries stay until they
        are all back.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ThawOptionsRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sentences'
          description: ''
        '202':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/months/publish-due/:
    post:
      operationId: accounting_months_publish_due_create
      description: Publish every month that has changed, of every site that the user
        can see.
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/months/resume/:
    post:
      operationId: accounting_months_resume_create
      description: End the pause of a site's scheduled publishing that follows a restore.
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ResumeRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/outbox-messages/:
    get:
      operationId: accounting_outbox_messages_list
      parameters:
      - in: query
        name: kind
        schema:
          type: string
          enum:
          - jobs
          - normalised
          - summaries
          - sync
        description: |-
          * `jobs` - jobs
          * `summaries` - summaries
          * `normalised` - normalised
          * `sync` - sync
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: publication
        schema:
          type: integer
      - in: query
        name: site
        schema:
          type: integer
      - in: query
        name: waiting
        schema:
          type: boolean
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedOutboxMessageList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/outbox-messages/{id}/:
    get:
      operationId: accounting_outbox_messages_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/OutboxMessage'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/publications/:
    get:
      operationId: accounting_publications_list
      parameters:
      - in: query
        name: complete
        schema:
          type: boolean
      - in: query
        name: message_format
        schema:
          type: string
          enum:
          - jobs-car
          - jobs-v0.3
          - jobs-v0.4
          - normalised-v0.3
          - normalised-v0.4
          - summaries-v0.2
          - summaries-v0.4
        description: |-
          * `normalised-v0.4` - Normalised summaries, v0.4
          * `normalised-v0.3` - Normalised summaries, v0.3
          * `summaries-v0.4` - Summaries, v0.4
          * `summaries-v0.2` - Summaries, v0.2
          * `jobs-v0.4` - Job records, v0.4
          * `jobs-v0.3` - Job records, v0.3
          * `jobs-car` - Job records, CAR XML
      - in: query
        name: month
        schema:
          type: string
        description: 'A UTC month: YYYY-MM.'
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: site
        schema:
          type: integer
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedPublicationList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/publications/{id}/:
    get:
      operationId: accounting_publications_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Publication'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/publishing-settings/:
    get:
      operationId: accounting_publishing_settings_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: enabled
        schema:
          type: boolean
      - in: query
        name: message_format
        schema:
          type: string
          enum:
          - jobs-car
          - jobs-v0.3
          - jobs-v0.4
          - normalised-v0.3
          - normalised-v0.4
          - summaries-v0.2
          - summaries-v0.4
        description: |-
          Choose summaries if you can: APEL cannot correct job records without a ticket. A month keeps the format that it was first published in.

          * `normalised-v0.4` - Normalised summaries, v0.4
          * `normalised-v0.3` - Normalised summaries, v0.3
          * `summaries-v0.4` - Summaries, v0.4
          * `summaries-v0.2` - Summaries, v0.2
          * `jobs-v0.4` - Job records, v0.4
          * `jobs-v0.3` - Job records, v0.3
          * `jobs-car` - Job records, CAR XML
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: site
        schema:
          type: integer
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedPublishingSettingsList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: accounting_publishing_settings_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PublishingSettingsRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PublishingSettings'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/publishing-settings/{id}/:
    get:
      operationId: accounting_publishing_settings_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PublishingSettings'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: accounting_publishing_settings_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PublishingSettingsRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PublishingSettings'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: accounting_publishing_settings_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedPublishingSettingsRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PublishingSettings'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: accounting_publishing_settings_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/publishing-settings/import/:
    post:
      operationId: accounting_publishing_settings_import_create
      description: Set a site up from APEL's client.cfg and parser.cfg. The files
        are not kept.
      tags:
      - accounting
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/ApelFilesRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ApelImport'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/rejected-records/:
    get:
      operationId: accounting_rejected_records_list
      parameters:
      - in: query
        name: file
        schema:
          type: integer
      - in: query
        name: file__source
        schema:
          type: integer
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRejectedRecordList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/rejected-records/{id}/:
    get:
      operationId: accounting_rejected_records_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RejectedRecord'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/rejected-records/{id}/retry/:
    post:
      operationId: accounting_rejected_records_retry_create
      description: Read the record again. If it passes, it is no longer a rejected
        record.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Retry'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/reported-summaries/:
    get:
      operationId: accounting_reported_summaries_list
      parameters:
      - in: query
        name: benchmark_type
        schema:
          type: string
          enum:
          - HEPSPEC
          - HEPscore23
          - Si2k
        description: |-
          The unit of work. Si2k counts as HEPSPEC. Empty if it gave no benchmark.

          * `Si2k` - Si2k
          * `HEPSPEC` - HEPSPEC
          * `HEPscore23` - HEPscore23
      - in: query
        name: ce
        schema:
          type: string
      - in: query
        name: month
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: site
        schema:
          type: integer
      - in: query
        name: vo
        schema:
          type: string
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedReportedSummaryList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/reported-summaries/{id}/:
    get:
      operationId: accounting_reported_summaries_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReportedSummary'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/reported-summaries/import/:
    post:
      operationId: accounting_reported_summaries_import_create
      description: Store all of some summary messages or tables, or none of them.
      parameters:
      - in: query
        name: dry_run
        schema:
          type: boolean
          default: false
        description: Only report what would change.
      tags:
      - accounting
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/SummaryFilesRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SummaryImport'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/reported-summaries/remove/:
    post:
      operationId: accounting_reported_summaries_remove_create
      description: Remove a site's reported summaries, or those of one month or CE.
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SummaryRemovalRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SummaryRemoval'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/retention-periods/:
    get:
      operationId: accounting_retention_periods_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: site
        schema:
          type: integer
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRetentionList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: accounting_retention_periods_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RetentionRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Retention'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/retention-periods/{id}/:
    get:
      operationId: accounting_retention_periods_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Retention'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: accounting_retention_periods_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RetentionRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Retention'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: accounting_retention_periods_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedRetentionRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Retention'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: accounting_retention_periods_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/retention-periods/{id}/prune/:
    post:
      operationId: accounting_retention_periods_prune_create
      description: Remove the jobs of the months that are past the period, and that
        APEL is not owed.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/OptionsRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Sentences'
          description: ''
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/shippers/:
    get:
      operationId: accounting_shippers_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: host
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: source
        schema:
          type: integer
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedShipperList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: accounting_shippers_create
      description: The reply has the token, for the only time.
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewShipperRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewShipper'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/shippers/{id}/:
    get:
      operationId: accounting_shippers_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Shipper'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: accounting_shippers_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ShipperRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Shipper'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: accounting_shippers_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedShipperRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Shipper'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: accounting_shippers_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/shippers/{id}/token/:
    post:
      operationId: accounting_shippers_token_create
      description: Give the shipper a new token. The old one stops working.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NewShipper'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/shipping/logs/:
    post:
      operationId: accounting_shipping_logs_create
      description: 'Store a piece of a log: its start, some bytes before the offset,
        and what is new.'
      parameters:
      - in: query
        name: file
        schema:
          type: integer
          maximum: 1125899906842624
          minimum: 1
          format: int64
        description: The log's id, if it is known.
      - in: query
        name: has_stopped
        schema:
          type: boolean
          default: false
        description: It is not expected to grow.
      - in: query
        name: is_cut_short
        schema:
          type: boolean
          default: false
        description: It is from an archive that stops early.
      - in: query
        name: is_last
        schema:
          type: boolean
        description: The piece reaches the log's present end.
        required: true
      - in: query
        name: name
        schema:
          type: string
          minLength: 1
          maxLength: 1000
        description: The log's path on the host.
        required: true
      - in: query
        name: offset
        schema:
          type: integer
          maximum: 1125899906842624
          minimum: 0
          format: int64
        description: Where what is new lies in the log.
        required: true
      - in: query
        name: sample
        schema:
          type: integer
          maximum: 16384
          minimum: 0
        description: How much of the body is the log's start.
        required: true
      - in: query
        name: stamp
        schema:
          type: string
          default: ''
          maxLength: 100
      tags:
      - accounting
      requestBody:
        content:
          application/gzip:
            schema:
              type: string
              format: binary
      security:
      - shipperToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PieceReceipt'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/shipping/positions/:
    get:
      operationId: accounting_shipping_positions_retrieve
      description: How far the portal has committed.
      tags:
      - accounting
      security:
      - shipperToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Positions'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/shipping/records/:
    post:
      operationId: accounting_shipping_records_create
      description: Store whole records, and move a bookmark past them.
      parameters:
      - in: query
        name: after
        schema: {}
        required: true
      - in: query
        name: before
        schema: {}
        required: true
      - in: query
        name: is_last
        schema:
          type: boolean
        description: No more follows in this run.
        required: true
      - in: query
        name: name
        schema:
          type: string
          minLength: 1
          maxLength: 1000
        description: A database, a folder or sacct.
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/gzip:
            schema:
              type: string
              format: binary
      security:
      - shipperToken: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PieceReceipt'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/shipping/reports/:
    post:
      operationId: accounting_shipping_reports_create
      description: 'End a run: say what could not be sent, and have the summaries
        updated.'
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RunReportRequest'
        required: true
      security:
      - shipperToken: []
      responses:
        '202':
          content:
            application/json:
              schema:
                type: object
                additionalProperties: {}
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/shipping/script/:
    get:
      operationId: accounting_shipping_script_retrieve
      description: The shipper itself.
      tags:
      - accounting
      responses:
        '200':
          content:
            text/x-python:
              schema:
                type: string
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/submit-host-settings/:
    get:
      operationId: accounting_submit_host_settings_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: held_back
        schema:
          type: boolean
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: site
        schema:
          type: integer
      - in: query
        name: submit_host
        schema:
          type: string
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSubmitHostSettingsList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: accounting_submit_host_settings_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubmitHostSettingsRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SubmitHostSettings'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/submit-host-settings/{id}/:
    get:
      operationId: accounting_submit_host_settings_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SubmitHostSettings'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: accounting_submit_host_settings_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SubmitHostSettingsRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SubmitHostSettings'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: accounting_submit_host_settings_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedSubmitHostSettingsRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SubmitHostSettings'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: accounting_submit_host_settings_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/summaries/:
    get:
      operationId: accounting_summaries_list
      parameters:
      - in: query
        name: benchmark_type
        schema:
          type: string
          enum:
          - HEPSPEC
          - HEPscore23
          - Si2k
        description: |-
          * `Si2k` - Si2k
          * `HEPSPEC` - HEPSPEC
          * `HEPscore23` - HEPscore23
      - in: query
        name: global_user_name
        schema:
          type: string
      - in: query
        name: infrastructure
        schema:
          type: string
          enum:
          - grid
          - local
        description: |-
          * `grid` - grid
          * `local` - local
      - in: query
        name: month
        schema:
          type: string
        description: 'A UTC month: YYYY-MM.'
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: site
        schema:
          type: integer
      - in: query
        name: submit_host
        schema:
          type: string
      - in: query
        name: vo
        schema:
          type: string
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSummaryList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/summaries/{id}/:
    get:
      operationId: accounting_summaries_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Summary'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/accounting/usage/:
    get:
      operationId: accounting_usage_list
      description: Jobs, core-hours, work and CPU efficiency, grouped by the dimensions
        in `by`.
      parameters:
      - in: query
        name: benchmark
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 200
        description: Repeat it to mean any of the values.
      - in: query
        name: by
        schema:
          type: array
          items:
            enum:
            - site
            - month
            - day
            - vo
            - queue
            - submit_host
            - infrastructure
            - cluster
            - benchmark
            type: string
            description: |-
              * `site` - site
              * `month` - month
              * `day` - day
              * `vo` - vo
              * `queue` - queue
              * `submit_host` - submit_host
              * `infrastructure` - infrastructure
              * `cluster` - cluster
              * `benchmark` - benchmark
          default:
          - month
          - vo
        description: Repeat it for each dimension.
      - in: query
        name: cluster
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 200
        description: Repeat it to mean any of the values.
      - in: query
        name: infrastructure
        schema:
          type: array
          items:
            enum:
            - grid
            - local
            type: string
            description: |-
              * `grid` - grid
              * `local` - local
          maxItems: 200
        description: Repeat it to mean any of the values.
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: queue
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 200
        description: Repeat it to mean any of the values.
      - in: query
        name: since
        schema:
          type: string
          format: date
        description: The first UTC day.
      - in: query
        name: site
        schema:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          maxItems: 200
        description: Repeat it to mean any of the values.
      - in: query
        name: submit_host
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 200
        description: Repeat it to mean any of the values.
      - in: query
        name: until
        schema:
          type: string
          format: date
        description: The last UTC day.
      - in: query
        name: vo
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 200
        description: Repeat it to mean any of the values.
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedUsageList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/accounting/usage/csv/:
    get:
      operationId: accounting_usage_csv_retrieve
      description: The same report in one piece, as CSV that is safe to open in a
        spreadsheet.
      parameters:
      - in: query
        name: benchmark
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 200
        description: Repeat it to mean any of the values.
      - in: query
        name: by
        schema:
          type: array
          items:
            enum:
            - site
            - month
            - day
            - vo
            - queue
            - submit_host
            - infrastructure
            - cluster
            - benchmark
            type: string
            description: |-
              * `site` - site
              * `month` - month
              * `day` - day
              * `vo` - vo
              * `queue` - queue
              * `submit_host` - submit_host
              * `infrastructure` - infrastructure
              * `cluster` - cluster
              * `benchmark` - benchmark
          default:
          - month
          - vo
        description: Repeat it for each dimension.
      - in: query
        name: cluster
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 200
        description: Repeat it to mean any of the values.
      - in: query
        name: infrastructure
        schema:
          type: array
          items:
            enum:
            - grid
            - local
            type: string
            description: |-
              * `grid` - grid
              * `local` - local
          maxItems: 200
        description: Repeat it to mean any of the values.
      - in: query
        name: queue
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 200
        description: Repeat it to mean any of the values.
      - in: query
        name: since
        schema:
          type: string
          format: date
        description: The first UTC day.
      - in: query
        name: site
        schema:
          type: array
          items:
            type: integer
            maximum: 9223372036854775807
            minimum: 1
            format: int64
          maxItems: 200
        description: Repeat it to mean any of the values.
      - in: query
        name: submit_host
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 200
        description: Repeat it to mean any of the values.
      - in: query
        name: until
        schema:
          type: string
          format: date
        description: The last UTC day.
      - in: query
        name: vo
        schema:
          type: array
          items:
            type: string
            minLength: 1
          maxItems: 200
        description: Repeat it to mean any of the values.
      tags:
      - accounting
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/changes/:
    get:
      operationId: changes_list
      parameters:
      - in: query
        name: actor_name
        schema:
          type: string
      - in: query
        name: channel
        schema:
          type: string
          enum:
          - admin
          - api
          - command
          - task
        description: |-
          * `admin` - Admin
          * `api` - API
          * `command` - Command
          * `task` - Task
      - name: cursor
        required: false
        in: query
        description: The pagination cursor value.
        schema:
          type: string
      - in: query
        name: model
        schema:
          type: string
      - in: query
        name: object_id
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: since
        schema:
          type: string
          format: date-time
      tags:
      - changes
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedChangeList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/changes/{id}/:
    get:
      operationId: changes_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - changes
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Change'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud-links/:
    get:
      operationId: cloud_links_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: group
        schema:
          type: integer
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: resource
        schema:
          type: integer
      tags:
      - cloud-links
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedCloudLinkList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: cloud_links_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - cloud-links
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CloudLinkRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CloudLink'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud-links/{id}/:
    get:
      operationId: cloud_links_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud-links
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CloudLink'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: cloud_links_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud-links
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CloudLinkRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CloudLink'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: cloud_links_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud-links
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedCloudLinkRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CloudLink'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: cloud_links_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud-links
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/active-resource-shortfall/:
    get:
      operationId: cloud_active_resource_shortfall_list
      description: What jobs ask for, less what VMs supply. A negative shortfall is
        a surplus.
      parameters:
      - in: query
        name: group_name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: target_alias
        schema:
          type: string
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedResourceShortfallList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/cloud/aliases/:
    get:
      operationId: cloud_aliases_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: clouds
        schema:
          type: array
          items:
            type: integer
        explode: true
        style: form
      - in: query
        name: group
        schema:
          type: integer
      - in: query
        name: group__name
        schema:
          type: string
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedAliasList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: cloud_aliases_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AliasRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Alias'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/aliases/{id}/:
    get:
      operationId: cloud_aliases_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Alias'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: cloud_aliases_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AliasRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Alias'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: cloud_aliases_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedAliasRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Alias'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: cloud_aliases_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/available-resources/:
    get:
      operationId: cloud_available_resources_list
      description: 'Each flavor that a cloud can start now. A cloud''s rows are alternatives:
        they do not add up.'
      parameters:
      - in: query
        name: authurl
        schema:
          type: string
      - in: query
        name: cloud_name
        schema:
          type: string
      - in: query
        name: flavor
        schema:
          type: string
      - in: query
        name: group_name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedAvailableResourceList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/cloud/clouds/:
    get:
      operationId: cloud_clouds_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: cloud_type
        schema:
          type: string
      - in: query
        name: enabled
        schema:
          type: boolean
      - in: query
        name: group
        schema:
          type: integer
      - in: query
        name: group__name
        schema:
          type: string
      - in: query
        name: is_polled
        schema:
          type: boolean
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedCloudList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: cloud_clouds_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CloudRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cloud'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/clouds/{id}/:
    get:
      operationId: cloud_clouds_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cloud'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: cloud_clouds_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CloudRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cloud'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: cloud_clouds_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedCloudRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cloud'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: cloud_clouds_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/clouds/{id}/boot/:
    post:
      operationId: cloud_clouds_boot_create
      description: Have the next cycle boot VMs here, whether or not a job waits.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/BootRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/VMLife'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/clouds/{id}/poll/:
    post:
      operationId: cloud_clouds_poll_create
      description: Have a worker read everything from the cloud or the group's pool
        now.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/clouds/{id}/resume/:
    post:
      operationId: cloud_clouds_resume_create
      description: Let a cloud that is paused, or that waits after a failed boot,
        boot again at once.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Cloud'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/clouds/{id}/test-connection/:
    post:
      operationId: cloud_clouds_test_connection_create
      description: Read the cloud or the group's pool once, and store nothing. A failure
        is a 400.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Connection'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/clouds/{id}/user-data/:
    get:
      operationId: cloud_clouds_user_data_list
      description: The metadata files as a VM on this cloud would get them, with the
        secrets masked.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/RenderedFile'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/clouds/from-clouds-yaml/:
    post:
      operationId: cloud_clouds_from_clouds_yaml_create
      description: Add a cloud from OpenStack's `clouds.yaml`. The file itself is
        not kept.
      tags:
      - cloud
      requestBody:
        content:
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/CloudsYamlRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AddedCloud'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/cycle/:
    post:
      operationId: cloud_cycle_create
      description: Have a worker carry out one cycle now, for the groups that are
        scheduled.
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/flavors/:
    get:
      operationId: cloud_flavors_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: cloud
        schema:
          type: integer
      - in: query
        name: cloud__group
        schema:
          type: integer
      - in: query
        name: cores
        schema:
          type: integer
      - in: query
        name: cores__gte
        schema:
          type: integer
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: ram
        schema:
          type: integer
      - in: query
        name: ram__gte
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedFlavorList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: cloud_flavors_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FlavorRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Flavor'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/flavors/{id}/:
    get:
      operationId: cloud_flavors_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Flavor'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: cloud_flavors_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FlavorRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Flavor'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: cloud_flavors_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedFlavorRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Flavor'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: cloud_flavors_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/groups/:
    get:
      operationId: cloud_groups_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: htcondor_fqdn
        schema:
          type: string
      - in: query
        name: is_polled
        schema:
          type: boolean
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedCloudGroupList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: cloud_groups_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CloudGroupRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CloudGroup'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/groups-of-idle-jobs/:
    get:
      operationId: cloud_groups_of_idle_jobs_list
      description: What is waiting, and the flavor that each cloud could start for
        it.
      parameters:
      - in: query
        name: group_name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: target_alias
        schema:
          type: string
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedIdleJobGroupList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/cloud/groups/{id}/:
    get:
      operationId: cloud_groups_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CloudGroup'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: cloud_groups_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CloudGroupRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CloudGroup'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: cloud_groups_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedCloudGroupRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CloudGroup'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: cloud_groups_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/groups/{id}/poll/:
    post:
      operationId: cloud_groups_poll_create
      description: Have a worker read everything from the cloud or the group's pool
        now.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/groups/{id}/test-connection/:
    post:
      operationId: cloud_groups_test_connection_create
      description: Read the cloud or the group's pool once, and store nothing. A failure
        is a 400.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Connection'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/groups/{id}/why/:
    get:
      operationId: cloud_groups_why_list
      description: 'Why no VM is starting for a job of this size: each of the group''s
        clouds answers.'
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      - in: query
        name: instance_type
        schema:
          type: string
          maxLength: 255
        description: The one flavor that they accept, as cloud:name.
      - in: query
        name: request_cpus
        schema:
          type: integer
          maximum: 2147483647
          minimum: 0
          title: Cores
        description: For each job.
      - in: query
        name: request_disk
        schema:
          type: integer
          maximum: 2147483647
          minimum: 0
          title: Disk
        description: In GB, for each job.
      - in: query
        name: request_ram
        schema:
          type: integer
          maximum: 2147483647
          minimum: 0
          title: RAM
        description: In MB, for each job.
      - in: query
        name: request_swap
        schema:
          type: integer
          maximum: 2147483647
          minimum: 0
          title: Swap
        description: In GB, for each job.
      - in: query
        name: target_alias
        schema:
          type: string
          maxLength: 255
        description: Keeps them to the clouds that this alias lists.
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/Explanation'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/cloud/groups/stop-all/:
    post:
      operationId: cloud_groups_stop_all_create
      description: Switch off every scheduled group, and list them. Their VMs run
        on.
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/CloudGroup'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/idle-vms/:
    get:
      operationId: cloud_idle_vms_list
      description: VMs that have done no work for too long, and should retire.
      parameters:
      - in: query
        name: cloud_name
        schema:
          type: string
      - in: query
        name: group_name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedIdleVmList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/cloud/import/:
    post:
      operationId: cloud_import_create
      description: 'Store the snapshot file that is the body: all of it, or nothing.'
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: {}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportedSnapshot'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/job-rows/:
    get:
      operationId: cloud_job_rows_list
      parameters:
      - in: query
        name: group
        schema:
          type: integer
      - in: query
        name: group__name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: state
        schema:
          type: string
          enum:
          - completed
          - held
          - idle
          - other
          - running
        description: |-
          * `idle` - idle
          * `running` - running
          * `held` - held
          * `completed` - completed
          * `other` - other
      - in: query
        name: target_alias
        schema:
          type: string
      - in: query
        name: user
        schema:
          type: string
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedJobRowList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/cloud/job-rows/{id}/:
    get:
      operationId: cloud_job_rows_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/JobRow'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/launch/:
    post:
      operationId: cloud_launch_create
      description: |-
        An available flavor's whole row, with the secrets and the metadata files' contents.

        A boot line of the plan can be sent as it is. Nothing is started. The call is recorded.
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FlavorToLaunchRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Launch'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/metadata-collation-json/:
    get:
      operationId: cloud_metadata_collation_json_list
      description: The files that contextualise a new VM on each cloud, in order.
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedMetadataCollationList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/cloud/metadata-files/:
    get:
      operationId: cloud_metadata_files_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: cloud
        schema:
          type: integer
      - in: query
        name: enabled
        schema:
          type: boolean
      - in: query
        name: group
        schema:
          type: integer
      - in: query
        name: group__name
        schema:
          type: string
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedMetadataFileList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: cloud_metadata_files_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MetadataFileRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MetadataFile'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/metadata-files/{id}/:
    get:
      operationId: cloud_metadata_files_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MetadataFile'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: cloud_metadata_files_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MetadataFileRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MetadataFile'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: cloud_metadata_files_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedMetadataFileRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MetadataFile'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: cloud_metadata_files_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/missing-flavors/:
    get:
      operationId: cloud_missing_flavors_list
      description: Why each flavor that available-resources leaves out is not available.
      parameters:
      - in: query
        name: cloud_name
        schema:
          type: string
      - in: query
        name: flavor
        schema:
          type: string
      - in: query
        name: group_name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedMissingFlavorList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/cloud/plan/:
    get:
      operationId: cloud_plan_list
      description: What one cycle would boot and retire, and why. It comes whole,
        and changes nothing.
      parameters:
      - in: query
        name: turn
        schema:
          type: integer
        description: The cycle's number, which decides who goes first. By default
          it goes up by one every 10 seconds.
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/PlanLine'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/cloud/polls/:
    get:
      operationId: cloud_polls_list
      parameters:
      - in: query
        name: cloud
        schema:
          type: integer
      - in: query
        name: cloud__isnull
        schema:
          type: boolean
      - in: query
        name: failures__gte
        schema:
          type: integer
      - in: query
        name: group
        schema:
          type: integer
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedPollList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/cloud/polls/{id}/:
    get:
      operationId: cloud_polls_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Poll'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/report/:
    post:
      operationId: cloud_report_create
      description: Say which VMs were booted and which marked to retire. Sending it
        again is harmless.
      tags:
      - cloud
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SchedulerReportRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Receipt'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/resource-contention/:
    get:
      operationId: cloud_resource_contention_list
      description: How busy all groups together keep each endpoint.
      parameters:
      - in: query
        name: authurl
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedResourceContentionList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/cloud/usage/:
    get:
      operationId: cloud_usage_list
      description: Each cloud's use against its ceilings.
      parameters:
      - in: query
        name: cloud_name
        schema:
          type: string
      - in: query
        name: group_name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedCloudUsageList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/cloud/vm-hours/:
    get:
      operationId: cloud_vm_hours_list
      parameters:
      - in: query
        name: cloud
        schema:
          type: integer
      - in: query
        name: cloud__group
        schema:
          type: integer
      - in: query
        name: month
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedVMHoursList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/cloud/vm-hours/{id}/:
    get:
      operationId: cloud_vm_hours_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VMHours'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/vm-lives/:
    get:
      operationId: cloud_vm_lives_list
      parameters:
      - in: query
        name: cloud
        schema:
          type: integer
      - in: query
        name: cloud__group
        schema:
          type: integer
      - in: query
        name: ended_at__gte
        schema:
          type: string
          format: date-time
      - in: query
        name: ended_at__isnull
        schema:
          type: boolean
      - in: query
        name: has_failed
        schema:
          type: boolean
      - in: query
        name: origin
        schema:
          type: string
          enum:
          - adopted
          - hand
          - plan
        description: |-
          * `plan` - booted for a job
          * `hand` - booted by hand
          * `adopted` - adopted
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedVMLifeList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/cloud/vm-lives/{id}/:
    get:
      operationId: cloud_vm_lives_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VMLife'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/vms/:
    get:
      operationId: cloud_vms_list
      parameters:
      - in: query
        name: cloud
        schema:
          type: integer
      - in: query
        name: cloud__group
        schema:
          type: integer
      - in: query
        name: flavor
        schema:
          type: string
      - in: query
        name: foreign
        schema:
          type: boolean
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: state
        schema:
          type: string
          enum:
          - error
          - idle
          - manual
          - retiring
          - running
          - starting
          - unregistered
        description: |-
          A foreign VM may have none.

          * `starting` - starting
          * `unregistered` - unregistered
          * `idle` - idle
          * `running` - running
          * `retiring` - retiring
          * `manual` - manual
          * `error` - error
      - in: query
        name: vmid
        schema:
          type: string
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedVMList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/cloud/vms/{id}/:
    get:
      operationId: cloud_vms_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VM'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/vms/{id}/adopt/:
    post:
      operationId: cloud_vms_adopt_create
      description: Let the portal drain and delete a VM that it did not boot.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VM'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/vms/{id}/hand-back/:
    post:
      operationId: cloud_vms_hand_back_create
      description: Return a manual VM to the scheduler.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VM'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/vms/{id}/kill/:
    post:
      operationId: cloud_vms_kill_create
      description: Have one of the portal's VMs deleted at once, with any jobs that
        it is running.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VM'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/vms/{id}/retire/:
    post:
      operationId: cloud_vms_retire_create
      description: Have one of the portal's VMs drained, and deleted once its jobs
        have ended.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VM'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/cloud/vms/{id}/take-over/:
    post:
      operationId: cloud_vms_take_over_create
      description: Make one of the group's own VMs manual, so that no plan touches
        it.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - cloud
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VM'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/collected-sites/:
    get:
      operationId: collected_sites_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: federation
        schema:
          type: integer
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      tags:
      - collected-sites
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedCollectedSiteList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: collected_sites_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - collected-sites
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CollectedSiteRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CollectedSite'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/collected-sites/{id}/:
    get:
      operationId: collected_sites_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - collected-sites
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CollectedSite'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: collected_sites_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - collected-sites
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/CollectedSiteRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CollectedSite'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: collected_sites_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - collected-sites
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedCollectedSiteRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CollectedSite'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: collected_sites_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - collected-sites
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/collected-sites/{id}/collect/:
    post:
      operationId: collected_sites_collect_create
      description: Download the site's CRR file and usage now.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - collected-sites
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/configuration/:
    get:
      operationId: configuration_retrieve
      description: The configuration file of all that the user may view, without its
        secrets.
      tags:
      - configuration
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/yaml:
              schema:
                type: object
                additionalProperties: {}
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    post:
      operationId: configuration_create
      description: Apply all of the configuration file in the body, or none of it.
        It can set no secret.
      parameters:
      - in: query
        name: dry_run
        schema:
          type: boolean
          default: false
        description: Only report what would change.
      - in: query
        name: prune
        schema:
          type: boolean
          default: false
        description: Remove what a list in the file lacks. Jobs stay.
      tags:
      - configuration
      requestBody:
        content:
          application/yaml:
            schema:
              type: object
              additionalProperties: {}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ConfigurationReport'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/crr/access-points/:
    get:
      operationId: crr_access_points_list
      description: 'Access points: the compute elements through which a resource is
        reached.'
      parameters:
      - in: query
        name: flavour
        schema:
          type: string
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: resource
        schema:
          type: integer
      - in: query
        name: resource__name
        schema:
          type: string
      - in: query
        name: resource__site
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedAccessPointList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: crr_access_points_create
      description: 'Access points: the compute elements through which a resource is
        reached.'
      tags:
      - crr
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AccessPointRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AccessPoint'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/crr/access-points/{id}/:
    get:
      operationId: crr_access_points_retrieve
      description: 'Access points: the compute elements through which a resource is
        reached.'
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AccessPoint'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: crr_access_points_update
      description: 'Access points: the compute elements through which a resource is
        reached.'
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/AccessPointRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AccessPoint'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: crr_access_points_partial_update
      description: 'Access points: the compute elements through which a resource is
        reached.'
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedAccessPointRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AccessPoint'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: crr_access_points_destroy
      description: 'Access points: the compute elements through which a resource is
        reached.'
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/crr/import/:
    post:
      operationId: crr_import_create
      description: Store all of a CRR file or none of it. Send it as the body, as
        `file`, or by `url`.
      parameters:
      - in: query
        name: dry_run
        schema:
          type: boolean
          default: false
        description: Only report what would change.
      - in: query
        name: prune
        schema:
          type: boolean
          default: false
        description: Remove the site's published resources that the file lacks.
      - in: query
        name: url
        schema:
          type: string
          minLength: 1
        description: Download the file from here. PORTAL_CRR_IMPORT_HOSTS must allow
          it.
      tags:
      - crr
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: {}
          multipart/form-data:
            schema:
              $ref: '#/components/schemas/CrrUploadRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ImportReport'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/crr/publications/:
    get:
      operationId: crr_publications_list
      description: The state of each site's CRR document.
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: site
        schema:
          type: integer
      - in: query
        name: site__name
        schema:
          type: string
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedCrrPublicationList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/crr/publications/{id}/:
    get:
      operationId: crr_publications_retrieve
      description: The state of each site's CRR document.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CrrPublication'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/crr/publications/{id}/own-keys/:
    put:
      operationId: crr_publications_own_keys_update
      description: Replace the keys at the top of the document.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/TopLevelKeysRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/CrrPublication'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/crr/publications/{id}/publish/:
    post:
      operationId: crr_publications_publish_create
      description: Write the document anew, without waiting for the hour.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/crr/resources/:
    get:
      operationId: crr_resources_list
      description: Computing resources, each with its shares and access points.
      parameters:
      - in: query
        name: is_draft
        schema:
          type: boolean
      - in: query
        name: jobmanager
        schema:
          type: string
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: site
        schema:
          type: integer
      - in: query
        name: site__name
        schema:
          type: string
      - in: query
        name: status
        schema:
          type: string
          enum:
          - development
          - pre-production
          - production
          - testing
        description: |-
          How mature the service is.

          * `development` - development
          * `pre-production` - pre-production
          * `testing` - testing
          * `production` - production
      - in: query
        name: type
        schema:
          type: string
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedResourceList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: crr_resources_create
      description: Computing resources, each with its shares and access points.
      tags:
      - crr
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ResourceRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Resource'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/crr/resources/{id}/:
    get:
      operationId: crr_resources_retrieve
      description: Computing resources, each with its shares and access points.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Resource'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: crr_resources_update
      description: Computing resources, each with its shares and access points.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ResourceRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Resource'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: crr_resources_partial_update
      description: Computing resources, each with its shares and access points.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedResourceRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Resource'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: crr_resources_destroy
      description: Computing resources, each with its shares and access points.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/crr/resources/{id}/clone/:
    post:
      operationId: crr_resources_clone_create
      description: Copy the resource with its shares and access points, as a draft.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Resource'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/crr/revisions/:
    get:
      operationId: crr_revisions_list
      description: Each published document that differed from the one before.
      parameters:
      - in: query
        name: number
        schema:
          type: integer
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: site
        schema:
          type: integer
      - in: query
        name: site__name
        schema:
          type: string
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRevisionList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/crr/revisions/{id}/:
    get:
      operationId: crr_revisions_retrieve
      description: Each published document that differed from the one before.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RevisionDetail'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/crr/revisions/{id}/compare/:
    get:
      operationId: crr_revisions_compare_retrieve
      description: What differs from another revision of the same site to this one.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      - in: query
        name: since
        schema:
          type: integer
          minimum: 1
        description: The number of the other revision.
        required: true
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RevisionComparison'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/crr/revisions/{id}/restore/:
    post:
      operationId: crr_revisions_restore_create
      description: Publish this revision's content again. Resources that it lacks
        become drafts.
      parameters:
      - in: query
        name: dry_run
        schema:
          type: boolean
          default: false
        description: Only report what would change.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RestoreReport'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/crr/shares/:
    get:
      operationId: crr_shares_list
      description: Shares. One that is the only share of an access point cannot be
        deleted.
      parameters:
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: resource
        schema:
          type: integer
      - in: query
        name: resource__name
        schema:
          type: string
      - in: query
        name: resource__site
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: type
        schema:
          type: string
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedShareList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: crr_shares_create
      description: Shares. One that is the only share of an access point cannot be
        deleted.
      tags:
      - crr
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ShareRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Share'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/crr/shares/{id}/:
    get:
      operationId: crr_shares_retrieve
      description: Shares. One that is the only share of an access point cannot be
        deleted.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Share'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: crr_shares_update
      description: Shares. One that is the only share of an access point cannot be
        deleted.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ShareRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Share'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: crr_shares_partial_update
      description: Shares. One that is the only share of an access point cannot be
        deleted.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedShareRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Share'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: crr_shares_destroy
      description: Shares. One that is the only share of an access point cannot be
        deleted.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - crr
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/federation-memberships/:
    get:
      operationId: federation_memberships_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: federation
        schema:
          type: integer
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: site
        schema:
          type: integer
      tags:
      - federation-memberships
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedMembershipList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: federation_memberships_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - federation-memberships
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MembershipRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Membership'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/federation-memberships/{id}/:
    get:
      operationId: federation_memberships_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - federation-memberships
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Membership'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: federation_memberships_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - federation-memberships
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/MembershipRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Membership'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: federation_memberships_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - federation-memberships
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedMembershipRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Membership'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: federation_memberships_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - federation-memberships
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/federation-pledges/:
    get:
      operationId: federation_pledges_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: federation
        schema:
          type: integer
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: vo
        schema:
          type: integer
      - in: query
        name: year
        schema:
          type: integer
      tags:
      - federation-pledges
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedFederationPledgeList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: federation_pledges_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - federation-pledges
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FederationPledgeRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FederationPledge'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/federation-pledges/{id}/:
    get:
      operationId: federation_pledges_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - federation-pledges
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FederationPledge'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: federation_pledges_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - federation-pledges
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FederationPledgeRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FederationPledge'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: federation_pledges_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - federation-pledges
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedFederationPledgeRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FederationPledge'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: federation_pledges_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - federation-pledges
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/federations/:
    get:
      operationId: federations_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: is_public
        schema:
          type: boolean
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      tags:
      - federations
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedFederationList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: federations_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - federations
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FederationRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Federation'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/federations/{id}/:
    get:
      operationId: federations_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - federations
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Federation'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: federations_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - federations
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FederationRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Federation'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: federations_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - federations
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedFederationRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Federation'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: federations_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - federations
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/federations/{id}/overview/:
    get:
      operationId: federations_overview_list
      description: Each site's capacity, work against the pledges, age of data and
        open findings.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      - in: query
        name: year
        schema:
          type: integer
          maximum: 2200
          minimum: 2000
        description: In which the pledges begin. By default, the one that is under
          way.
      tags:
      - federations
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/FederationSite'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/findings/:
    get:
      operationId: findings_list
      description: What needs attention, worst first. Write a `silence_reason` to
        silence one.
      parameters:
      - in: query
        name: is_open
        schema:
          type: boolean
      - in: query
        name: is_silenced
        schema:
          type: boolean
      - in: query
        name: owner
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: rule
        schema:
          type: string
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: severity
        schema:
          type: string
          enum:
          - notice
          - serious
          - warning
        description: |-
          * `serious` - serious
          * `warning` - warning
          * `notice` - notice
      - in: query
        name: subject
        schema:
          type: string
      tags:
      - findings
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedFindingList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/findings/{id}/:
    get:
      operationId: findings_retrieve
      description: What needs attention, worst first. Write a `silence_reason` to
        silence one.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - findings
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Finding'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: findings_update
      description: What needs attention, worst first. Write a `silence_reason` to
        silence one.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - findings
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/FindingRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Finding'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: findings_partial_update
      description: What needs attention, worst first. Write a `silence_reason` to
        silence one.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - findings
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedFindingRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Finding'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/pledges/:
    get:
      operationId: pledges_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: site
        schema:
          type: integer
      - in: query
        name: vo
        schema:
          type: integer
      - in: query
        name: year
        schema:
          type: integer
      tags:
      - pledges
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedPledgeList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: pledges_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - pledges
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PledgeRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Pledge'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/pledges/{id}/:
    get:
      operationId: pledges_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - pledges
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Pledge'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: pledges_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - pledges
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PledgeRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Pledge'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: pledges_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - pledges
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedPledgeRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Pledge'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: pledges_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - pledges
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/pledges/delivery/:
    get:
      operationId: pledges_delivery_retrieve
      description: A site's work in every month, and its pledges. A federation's portal
        collects this.
      parameters:
      - in: query
        name: site
        schema:
          type: string
          minLength: 1
        description: The site's name.
        required: true
      tags:
      - pledges
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Delivery'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/pledges/report/:
    get:
      operationId: pledges_report_retrieve
      description: Work against the pledges of a site or of a federation, for each
        month and VO.
      parameters:
      - in: query
        name: federation
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      - in: query
        name: site
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      - in: query
        name: year
        schema:
          type: integer
          maximum: 2200
          minimum: 2000
        description: In which the pledges begin. By default, the one that is under
          way.
      tags:
      - pledges
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PledgeReport'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/pledges/report/csv/:
    get:
      operationId: pledges_report_csv_retrieve
      description: The same report as CSV that is safe to open in a spreadsheet.
      parameters:
      - in: query
        name: federation
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      - in: query
        name: site
        schema:
          type: integer
          maximum: 9223372036854775807
          minimum: 1
          format: int64
      - in: query
        name: year
        schema:
          type: integer
          maximum: 2200
          minimum: 2000
        description: In which the pledges begin. By default, the one that is under
          way.
      tags:
      - pledges
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/csv:
              schema:
                type: string
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/roles/:
    get:
      operationId: roles_list
      parameters:
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      tags:
      - roles
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedRoleList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/roles/{id}/:
    get:
      operationId: roles_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - roles
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Role'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/schedules/:
    get:
      operationId: schedules_list
      parameters:
      - in: query
        name: enabled
        schema:
          type: boolean
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: task
        schema:
          type: string
      tags:
      - schedules
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedScheduleList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/schedules/{id}/:
    get:
      operationId: schedules_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - schedules
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Schedule'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: schedules_update
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - schedules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ScheduleRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Schedule'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: schedules_partial_update
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - schedules
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedScheduleRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Schedule'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/schedules/{id}/run/:
    post:
      operationId: schedules_run_create
      description: Run the task now, on every subject that the user can see.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - schedules
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/sites/:
    get:
      operationId: sites_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: is_default
        schema:
          type: boolean
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      tags:
      - sites
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSiteList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: sites_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - sites
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SiteRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Site'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/sites/{id}/:
    get:
      operationId: sites_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - sites
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Site'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: sites_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - sites
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SiteRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Site'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: sites_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - sites
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedSiteRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Site'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: sites_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - sites
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/source-links/:
    get:
      operationId: source_links_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - in: query
        name: resource
        schema:
          type: integer
      - in: query
        name: source
        schema:
          type: integer
      tags:
      - source-links
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedSourceLinkList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: source_links_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - source-links
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SourceLinkRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SourceLink'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/source-links/{id}/:
    get:
      operationId: source_links_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - source-links
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SourceLink'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: source_links_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - source-links
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/SourceLinkRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SourceLink'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: source_links_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - source-links
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedSourceLinkRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SourceLink'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: source_links_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - source-links
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/task-runs/:
    get:
      operationId: task_runs_list
      parameters:
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: status
        schema:
          type: string
          enum:
          - failed
          - running
          - succeeded
          - waiting
        description: |-
          * `waiting` - Waiting
          * `running` - Running
          * `succeeded` - Succeeded
          * `failed` - Failed
      - in: query
        name: subject
        schema:
          type: string
      - in: query
        name: task
        schema:
          type: string
      tags:
      - task-runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedTaskRunList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/task-runs/{id}/:
    get:
      operationId: task_runs_retrieve
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - task-runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/task-runs/{id}/retry/:
    post:
      operationId: task_runs_retry_create
      description: Run the same task on the same subject again.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - task-runs
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TaskRun'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/tokens/:
    get:
      operationId: tokens_list
      description: Tokens are listed and revoked here but not made, so that one cannot
        outlive its expiry.
      parameters:
      - in: query
        name: is_read_only
        schema:
          type: boolean
      - in: query
        name: label
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      tags:
      - tokens
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedTokenList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
  /api/v1/tokens/{id}/:
    get:
      operationId: tokens_retrieve
      description: Tokens are listed and revoked here but not made, so that one cannot
        outlive its expiry.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - tokens
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Token'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: tokens_destroy
      description: Tokens are listed and revoked here but not made, so that one cannot
        outlive its expiry.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - tokens
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/users/:
    get:
      operationId: users_list
      description: A user made here has no password until one is set in the admin.
      parameters:
      - in: query
        name: is_active
        schema:
          type: boolean
      - in: query
        name: is_limited
        schema:
          type: boolean
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      - in: query
        name: username
        schema:
          type: string
      tags:
      - users
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedUserList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: users_create
      description: A user made here has no password until one is set in the admin.
      tags:
      - users
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/UserRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/User'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/users/{id}/:
    get:
      operationId: users_retrieve
      description: A user made here has no password until one is set in the admin.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - users
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/User'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: users_update
      description: A user made here has no password until one is set in the admin.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - users
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/UserRequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/User'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: users_partial_update
      description: A user made here has no password until one is set in the admin.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - users
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedUserRequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/User'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: users_destroy
      description: A user made here has no password until one is set in the admin.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - users
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/vos/:
    get:
      operationId: vos_list
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: query
        name: name
        schema:
          type: string
      - name: page
        required: false
        in: query
        description: A page number within the paginated result set.
        schema:
          type: integer
      - name: page_size
        required: false
        in: query
        description: Rows on a page, from 1 to 1000; 100 by default.
        schema:
          type: integer
      - name: search
        required: false
        in: query
        description: A search term.
        schema:
          type: string
      tags:
      - vos
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/PaginatedVOList'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '414':
          description: The address, with its query, is too long.
          content:
            text/html:
              schema:
                type: string
    post:
      operationId: vos_create
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      tags:
      - vos
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/VORequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VO'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
  /api/v1/vos/{id}/:
    get:
      operationId: vos_retrieve
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - vos
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VO'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    put:
      operationId: vos_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - vos
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/VORequest'
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VO'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    patch:
      operationId: vos_partial_update
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - vos
      requestBody:
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/PatchedVORequest'
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/VO'
          description: ''
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
    delete:
      operationId: vos_destroy
      description: Each write is one transaction, with its change-log entry and the
        work that it causes.
      parameters:
      - in: header
        name: If-Match
        schema:
          type: string
        description: The ETag that came with the object. If it has changed since,
          the reply is 412.
      - in: path
        name: id
        schema:
          type: string
          pattern: ^[0-9]{1,18}$
        required: true
      tags:
      - vos
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204':
          description: No response body
        '400':
          description: The request is not valid.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '401':
          description: No valid token or session.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '403':
          description: The user or token may not do this.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '404':
          description: No such object or page.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '429':
          description: Too many requests; see Retry-After.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '503':
          description: The database or the disk is not available.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '409':
          description: The request clashes with what is stored.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '412':
          description: If-Match does not name the object's present ETag.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '413':
          description: The body is too large.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
        '415':
          description: The body is of another type.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Error'
components:
  schemas:
    AccessPoint:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        resource:
          type: integer
        resource_version:
          type: integer
          minimum: 1
          description: The version of the resource that you read. If it has changed
            since, the reply is 409. A PUT needs it, and so does a PATCH that replaces
            shares or access points.
        position:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Lower numbers come first in the document. Leave empty for last.
        name:
          type: string
          description: Its key in the document.
        endpoint_urls:
          type: array
          items:
            type: string
          description: One for each compute element, such as condor://ce01.example.org:9619.
        flavour:
          type: string
          description: Such as ARC-CE or HTCondor-CE.
        version:
          type: string
          description: Of the compute element, such as 6.20.
        shares:
          type: array
          items:
            type: string
          description: The names of the shares that it reaches. With none, it reaches
            them all.
        own_keys:
          type: object
          additionalProperties: {}
          description: 'Published beside the standard keys, as a JSON object: {"gpu_model":
            "A100"}.'
      required:
      - id
      - name
      - resource
    AccessPointRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        resource:
          type: integer
        resource_version:
          type: integer
          minimum: 1
          description: The version of the resource that you read. If it has changed
            since, the reply is 409. A PUT needs it, and so does a PATCH that replaces
            shares or access points.
        position:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Lower numbers come first in the document. Leave empty for last.
        name:
          type: string
          minLength: 1
          description: Its key in the document.
        endpoint_urls:
          type: array
          items:
            type: string
            minLength: 1
          description: One for each compute element, such as condor://ce01.example.org:9619.
        flavour:
          type: string
          description: Such as ARC-CE or HTCondor-CE.
        version:
          type: string
          description: Of the compute element, such as 6.20.
        shares:
          type: array
          items:
            type: string
            minLength: 1
          description: The names of the shares that it reaches. With none, it reaches
            them all.
        own_keys:
          type: object
          additionalProperties: {}
          description: 'Published beside the standard keys, as a JSON object: {"gpu_model":
            "A100"}.'
      required:
      - name
      - resource
    Account:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        source:
          type: integer
          nullable: true
        batch_system:
          $ref: '#/components/schemas/LogFormatEnum'
        is_virtual:
          type: boolean
          title: Virtual
        user:
          type: string
        uid:
          type: string
        queue:
          type: string
        charged_group:
          type: string
          description: LSF's CHARGEDSAAP.
        host_factor:
          type: number
          format: double
          description: 0 where the log has none.
        time_zone:
          type: string
          description: In which the jobs' times were read. Empty if the log's times
            have a zone.
          maxLength: 64
        missed_time_zone:
          type: string
          description: To which the jobs were not moved, as they would have entered
            a frozen month.
          maxLength: 64
        benchmark_type:
          title: Recorded benchmark
          oneOf:
          - $ref: '#/components/schemas/BenchmarkTypeEnum'
          - $ref: '#/components/schemas/BlankEnum'
        benchmark_level:
          type: number
          format: double
          title: Recorded level
          description: For one core, as the jobs' own records give it.
      required:
      - batch_system
      - host_factor
      - id
      - is_virtual
      - site
    ActionEnum:
      enum:
      - boot
      - retire
      type: string
    AddedCloud:
      type: object
      properties:
        cloud:
          $ref: '#/components/schemas/Cloud'
        detail:
          type: string
          description: Which keys were used, and what is left to do.
      required:
      - cloud
      - detail
    Alias:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        group:
          type: integer
        name:
          type: string
          description: Matched exactly. Jobs polled from HTCondor give it in lower
            case.
          maxLength: 255
        clouds:
          type: array
          items:
            type: integer
          description: Clouds of the same group.
      required:
      - group
      - id
      - name
    AliasRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        group:
          type: integer
        name:
          type: string
          minLength: 1
          description: Matched exactly. Jobs polled from HTCondor give it in lower
            case.
          maxLength: 255
        clouds:
          type: array
          items:
            type: integer
          description: Clouds of the same group.
      required:
      - group
      - name
    ApelFilesRequest:
      type: object
      properties:
        client:
          type: string
          format: binary
          description: APEL's client.cfg.
        parser:
          type: string
          format: binary
          description: APEL's parser.cfg.
        group_map:
          type: string
          format: binary
          description: HTCondor-CE's apel_acct_group.map, which becomes mapping rules.
        first_month:
          type: string
          format: date
          description: YYYY-MM. By default, next month.
      required:
      - client
      - parser
    ApelImport:
      type: object
      properties:
        settings:
          $ref: '#/components/schemas/PublishingSettings'
        done:
          type: array
          items:
            type: string
          description: What was set up.
        notes:
          type: array
          items:
            type: string
          description: What is left to do.
      required:
      - done
      - notes
      - settings
    AvailableResource:
      type: object
      properties:
        group_name:
          type: string
        cloud_name:
          type: string
        cloud_priority:
          type: integer
        region:
          type: string
          nullable: true
        cloud_type:
          type: string
        htcondor_fqdn:
          type: string
          nullable: true
        htcondor_container_hostname:
          type: string
          nullable: true
        htcondor_other_submitters:
          type: string
          nullable: true
        vm_boot_volume:
          type: string
          nullable: true
        spot_price:
          type: number
          format: double
          nullable: true
        authurl:
          type: string
          nullable: true
        cacertificate:
          type: string
          nullable: true
        project_domain_name:
          type: string
          nullable: true
        project_domain_id:
          type: string
          nullable: true
        project:
          type: string
          nullable: true
        user_domain_name:
          type: string
          nullable: true
        user_domain_id:
          type: string
          nullable: true
        username:
          type: string
          nullable: true
        default_flavor:
          type: string
          nullable: true
        default_image:
          type: string
          nullable: true
        default_keep_alive:
          type: integer
          nullable: true
        default_keyname:
          type: string
          nullable: true
        default_network:
          type: string
          nullable: true
        default_security_groups:
          type: string
          nullable: true
        VMs:
          type: integer
        VMs_max:
          type: integer
          nullable: true
        cores_ctl:
          type: integer
          nullable: true
        cores_softmax:
          type: integer
          nullable: true
        cores_limit:
          type: integer
          nullable: true
        cores_max:
          type: integer
          nullable: true
        cores_used:
          type: integer
        cores_foreign:
          type: integer
        disk_used:
          type: integer
        ram_ctl:
          type: integer
          nullable: true
        ram_max:
          type: integer
          nullable: true
        ram_limit:
          type: integer
          nullable: true
        ram_used:
          type: integer
        ram_foreign:
          type: integer
        swap_used:
          type: integer
        flavor:
          type: string
        flavor_id:
          type: string
        flavor_slots:
          type: integer
          nullable: true
        flavor_cores:
          type: integer
        flavor_disk:
          type: integer
        flavor_ram:
          type: integer
        flavor_swap:
          type: integer
        flavor_VMs:
          type: integer
        flavor_starting:
          type: integer
        flavor_unregistered:
          type: integer
        flavor_idle:
          type: integer
        flavor_running:
          type: integer
        flavor_retiring:
          type: integer
        flavor_error:
          type: integer
        flavor_manual:
          type: integer
        updater:
          type: string
          nullable: true
      required:
      - VMs
      - VMs_max
      - authurl
      - cacertificate
      - cloud_name
      - cloud_priority
      - cloud_type
      - cores_ctl
      - cores_foreign
      - cores_limit
      - cores_max
      - cores_softmax
      - cores_used
      - default_flavor
      - default_image
      - default_keep_alive
      - default_keyname
      - default_network
      - default_security_groups
      - disk_used
      - flavor
      - flavor_VMs
      - flavor_cores
      - flavor_disk
      - flavor_error
      - flavor_id
      - flavor_idle
      - flavor_manual
      - flavor_ram
      - flavor_retiring
      - flavor_running
      - flavor_slots
      - flavor_starting
      - flavor_swap
      - flavor_unregistered
      - group_name
      - htcondor_container_hostname
      - htcondor_fqdn
      - htcondor_other_submitters
      - project
      - project_domain_id
      - project_domain_name
      - ram_ctl
      - ram_foreign
      - ram_limit
      - ram_max
      - ram_used
      - region
      - spot_price
      - swap_used
      - updater
      - user_domain_id
      - user_domain_name
      - username
      - vm_boot_volume
    Benchmark:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        submit_host:
          type: string
          description: A CE's host name, a whole ceID, or local-batch. Empty for any
            submit host.
          maxLength: 255
        nodes:
          type: string
          description: Such as gen3-* or gen3-[001-040],gpu[1-4], with no domain.
            Empty for any node.
          maxLength: 1000
        queue:
          type: string
          description: A queue or partition, as the batch system spells it. Empty
            for any queue.
          maxLength: 255
        type:
          $ref: '#/components/schemas/BenchmarkTypeEnum'
        level:
          type: number
          format: double
          maximum: 1000000
          minimum: 0.001
          exclusiveMaximum: true
          nullable: true
          description: For one core. Empty means the host factor that the log gives
            for each job.
        scale_by_host_factor:
          type: boolean
          description: Multiply the level by the job's host factor, where it has one.
        scale_by_htcondor_factor:
          type: boolean
          title: Scale by HTCondor's factor
          description: The same, for HTCondor's jobs only, as APEL's own client does.
            By default, a new benchmark does this unless it names nodes.
        valid_from:
          type: string
          format: date
          nullable: true
          description: The first UTC day; empty for always. Of two benchmarks, the
            later start wins.
        valid_until:
          type: string
          format: date
          nullable: true
          description: The last UTC day; empty for no end.
      required:
      - id
      - site
      - type
    BenchmarkRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        site:
          type: integer
        submit_host:
          type: string
          description: A CE's host name, a whole ceID, or local-batch. Empty for any
            submit host.
          maxLength: 255
        nodes:
          type: string
          description: Such as gen3-* or gen3-[001-040],gpu[1-4], with no domain.
            Empty for any node.
          maxLength: 1000
        queue:
          type: string
          description: A queue or partition, as the batch system spells it. Empty
            for any queue.
          maxLength: 255
        type:
          $ref: '#/components/schemas/BenchmarkTypeEnum'
        level:
          type: number
          format: double
          maximum: 1000000
          minimum: 0.001
          exclusiveMaximum: true
          nullable: true
          description: For one core. Empty means the host factor that the log gives
            for each job.
        scale_by_host_factor:
          type: boolean
          description: Multiply the level by the job's host factor, where it has one.
        scale_by_htcondor_factor:
          type: boolean
          title: Scale by HTCondor's factor
          description: The same, for HTCondor's jobs only, as APEL's own client does.
            By default, a new benchmark does this unless it names nodes.
        valid_from:
          type: string
          format: date
          nullable: true
          description: The first UTC day; empty for always. Of two benchmarks, the
            later start wins.
        valid_until:
          type: string
          format: date
          nullable: true
          description: The last UTC day; empty for no end.
      required:
      - site
      - type
    BenchmarkTypeEnum:
      enum:
      - Si2k
      - HEPSPEC
      - HEPscore23
      type: string
      description: |-
        * `Si2k` - Si2k
        * `HEPSPEC` - HEPSPEC
        * `HEPscore23` - HEPscore23
    BlankEnum:
      enum:
      - ''
    BootRequest:
      type: object
      properties:
        flavor:
          type: string
          minLength: 1
          description: Its name on this cloud.
          maxLength: 255
        count:
          type: integer
          maximum: 5
          minimum: 1
          default: 1
      required:
      - flavor
    BootedRequest:
      type: object
      description: Finds the `cloud` that a line of the plan names. A null counts
        as a key that is absent.
      properties:
        group_name:
          type: string
          minLength: 1
          maxLength: 255
        cloud_name:
          type: string
          minLength: 1
          maxLength: 255
        vmid:
          type: string
          minLength: 1
          description: The ID that the cloud gave it.
          maxLength: 255
        flavor:
          type: string
          minLength: 1
          description: As cloud:name, or the name alone.
          maxLength: 511
        hostname:
          type: string
          nullable: true
          description: 'Its name on the cloud: group--cloud--hostid--...'
          maxLength: 255
        target_alias:
          type: string
          nullable: true
          description: From the plan's line.
          maxLength: 255
        keep_alive:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: In seconds, from the plan's line.
      required:
      - cloud_name
      - flavor
      - group_name
      - vmid
    Broker:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        host:
          type: string
          description: msg.argo.grnet.gr for production, msg-devel.argo.grnet.gr for
            tests.
          pattern: ^[A-Za-z0-9-]{1,63}(\.[A-Za-z0-9-]{1,63})*$
          maxLength: 253
        enabled:
          type: boolean
          description: Whatever waits in the outbox is then sent within minutes.
        port:
          type: integer
          maximum: 65535
          minimum: 1
        login_port:
          type: integer
          maximum: 65535
          minimum: 1
          description: Where the certificate is exchanged for a token.
        project:
          type: string
          pattern: ^[\w-]+$
          maxLength: 100
        topic:
          type: string
          pattern: ^[\w-]+$
          maxLength: 100
        certificate:
          type: string
          description: The text of hostcert.pem. Its DN must be a gLite-APEL endpoint's
            in GOCDB.
          maxLength: 65536
        certificate_expires_at:
          type: string
          format: date-time
          readOnly: true
        ca_certificates:
          type: string
          description: PEM text of the CAs that may vouch for the broker. Empty means
            the public CAs.
          maxLength: 1000000
      required:
      - certificate
      - certificate_expires_at
      - host
      - id
    BrokerRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        host:
          type: string
          minLength: 1
          description: msg.argo.grnet.gr for production, msg-devel.argo.grnet.gr for
            tests.
          pattern: ^[A-Za-z0-9-]{1,63}(\.[A-Za-z0-9-]{1,63})*$
          maxLength: 253
        enabled:
          type: boolean
          description: Whatever waits in the outbox is then sent within minutes.
        port:
          type: integer
          maximum: 65535
          minimum: 1
        login_port:
          type: integer
          maximum: 65535
          minimum: 1
          description: Where the certificate is exchanged for a token.
        project:
          type: string
          minLength: 1
          pattern: ^[\w-]+$
          maxLength: 100
        topic:
          type: string
          minLength: 1
          pattern: ^[\w-]+$
          maxLength: 100
        certificate:
          type: string
          minLength: 1
          description: The text of hostcert.pem. Its DN must be a gLite-APEL endpoint's
            in GOCDB.
          maxLength: 65536
        private_key:
          type: string
          writeOnly: true
          description: The text of hostkey.pem, with no passphrase.
          maxLength: 65536
        token:
          type: string
          writeOnly: true
          description: Only if you were given one. Otherwise the certificate logs
            in.
          maxLength: 65536
        ca_certificates:
          type: string
          description: PEM text of the CAs that may vouch for the broker. Empty means
            the public CAs.
          maxLength: 1000000
      required:
      - certificate
      - host
    CauseEnum:
      enum:
      - can_start
      - closed
      - alias
      - no_flavor
      - excluded
      - too_small
      - quota
      - control
      - back_pressure
      - covered
      - pool_down
      - held
      - unknown_name
      type: string
    CeRecord:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        cluster:
          type: string
          description: Within which its job id counts. Empty for the unnamed cluster.
          maxLength: 40
        source:
          type: integer
          nullable: true
          description: The log source that gave it, where that is known.
        job_id:
          type: string
          description: 'The batch system''s: lrmsID.'
          maxLength: 255
        timestamp:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: Epoch seconds.
        identity:
          type: integer
        ce_id:
          type: string
        dn:
          type: string
        fqan:
          type: string
        matched:
          type: boolean
          description: Whether it made a job a grid job.
      required:
      - ce_id
      - fqan
      - id
      - identity
      - job_id
      - matched
      - site
      - timestamp
    Change:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        timestamp:
          type: string
          format: date-time
        actor_name:
          type: string
          title: Who
          maxLength: 150
        channel:
          $ref: '#/components/schemas/ChannelEnum'
        action:
          type: string
        model:
          type: string
        object_id:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          nullable: true
        object_repr:
          type: string
          title: Object representation
        changes:
          nullable: true
          title: Change message
      required:
      - action
      - channel
      - id
      - model
      - object_repr
    ChannelEnum:
      enum:
      - admin
      - api
      - command
      - task
      type: string
      description: |-
        * `admin` - Admin
        * `api` - API
        * `command` - Command
        * `task` - Task
    Cloud:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        boot_failures:
          type: integer
          readOnly: true
          description: Failed boots since a VM last came up.
        boot_error:
          type: string
          readOnly: true
          description: Why the last one failed.
        boot_failed_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
        boot_retry_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
          description: No boot is tried before this.
        never_joined:
          type: integer
          readOnly: true
          description: VMs in a row that never joined the pool.
        paused_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
          description: Nothing is booted until an operator resumes.
        default_flavor:
          type: string
          description: A flavor's name. Jobs that name none get only this one.
          maxLength: 255
        default_image:
          type: string
          description: The image that VMs boot from, by name or ID.
          maxLength: 255
        default_keep_alive:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Seconds that an idle VM is kept after its last job.
        default_keyname:
          type: string
          title: Default key pair
          description: The SSH key pair that may log in as root.
          maxLength: 255
        default_network:
          type: string
          description: The network that VMs join, by name or ID. On EC2, a subnet.
          maxLength: 255
        default_security_groups:
          type: string
          description: Separated by commas.
          maxLength: 2000
        name:
          type: string
          description: Unique in its group.
          maxLength: 255
        enabled:
          type: boolean
          description: A disabled cloud offers no flavors. Its VMs still count.
        priority:
          type: integer
          maximum: 2147483647
          minimum: -2147483648
          description: Clouds with lower numbers are tried first.
        is_polled:
          type: boolean
          title: Poll this cloud
          description: Off for a cloud whose quotas and flavors are imported or typed
            in, and never go stale. An import turns it off.
        polled_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
          title: Data from
          description: The last good poll or import.
        cloud_type:
          type: string
          title: Type
          description: openstack, amazon, or simulated for trying the scheduler out.
          maxLength: 255
        authurl:
          type: string
          title: Address
          description: Keystone's URL, or an EC2 endpoint. To change it, enter the
            secret again.
          maxLength: 2000
        region:
          type: string
          maxLength: 255
        project:
          type: string
          description: Clouds with one host, port, region and project share its quota.
          maxLength: 255
        project_id:
          type: string
          description: If set, logins use it instead of the project's name.
          maxLength: 255
        project_domain_name:
          type: string
          maxLength: 255
        project_domain_id:
          type: string
          maxLength: 255
        username:
          type: string
          description: On EC2, the access key's ID.
          maxLength: 255
        user_id:
          type: string
          description: If set, logins use it instead of the user's name.
          maxLength: 255
        user_domain_name:
          type: string
          maxLength: 255
        user_domain_id:
          type: string
          maxLength: 255
        application_credential_id:
          type: string
          description: OpenStack's alternative to a user name and password.
          maxLength: 255
        application_credential_name:
          type: string
          description: Instead of its ID. It needs the user's name or ID too.
          maxLength: 255
        interface:
          description: |-
            Which endpoints of OpenStack's catalogue to use. Empty is public.

            * `public` - public
            * `internal` - internal
            * `admin` - admin
          oneOf:
          - $ref: '#/components/schemas/InterfaceEnum'
          - $ref: '#/components/schemas/BlankEnum'
        cacertificate:
          type: string
          title: CA bundle
          description: The path of the CA bundle that the cloud's certificate is checked
            with.
          maxLength: 2000
        cores_ctl:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Cores control
          description: The most cores for this group's own VMs. 0 closes the cloud;
            empty is no limit.
        ram_ctl:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: RAM control
          description: The most RAM, in MB, for this group's own VMs. Empty is no
            limit.
        cores_softmax:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Soft maximum
          description: The most cores for the whole project, foreign VMs included.
            Empty is no limit.
        quota_cores:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Cores quota
          description: The project's. Empty is no limit.
        quota_ram:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: RAM quota
          description: The project's, in MB. Empty is no limit.
        quota_instances:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Instance quota
          description: The project's. Empty is no limit.
        override_cores:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Cores override
          description: Counts in place of the cores quota.
        override_ram:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: RAM override
          description: Counts in place of the RAM quota. In MB.
        override_instances:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Instance override
          description: Counts in place of the instance quota.
        vm_boot_volume:
          type: string
          title: Boot volume
          description: 'Such as {"GBs": 20, "GBs_per_core": 5}. Empty boots from local
            disk.'
          maxLength: 255
        spot_price:
          type: number
          format: double
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: The highest bid, per hour. Empty starts VMs on demand.
        excluded_flavors:
          type: array
          items:
            type: string
          description: Flavors that are never started here.
        excluded_metadata:
          type: array
          items:
            type: string
          description: The group's metadata files that VMs here do without.
        group:
          type: integer
      required:
      - boot_error
      - boot_failed_at
      - boot_failures
      - boot_retry_at
      - group
      - id
      - name
      - never_joined
      - paused_at
      - polled_at
    CloudGroup:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        default_flavor:
          type: string
          description: A flavor's name. Jobs that name none get only this one.
          maxLength: 255
        default_image:
          type: string
          description: The image that VMs boot from, by name or ID.
          maxLength: 255
        default_keep_alive:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Seconds that an idle VM is kept after its last job.
        default_keyname:
          type: string
          title: Default key pair
          description: The SSH key pair that may log in as root.
          maxLength: 255
        default_network:
          type: string
          description: The network that VMs join, by name or ID. On EC2, a subnet.
          maxLength: 255
        default_security_groups:
          type: string
          description: Separated by commas.
          maxLength: 2000
        name:
          type: string
          description: As jobs give it in their requirements, and as its VMs' names
            begin.
          maxLength: 255
        is_polled:
          type: boolean
          title: Poll HTCondor
          description: Off for a group whose jobs come from a snapshot. An import
            turns it off.
        is_scheduled:
          type: boolean
          title: Boot and delete VMs
          description: The portal carries out this group's plan itself. It drains
            and deletes only VMs that it has booted, or that an operator has adopted.
        htcondor_fqdn:
          type: string
          title: HTCondor host
          description: The central manager, which VMs join.
          maxLength: 255
        htcondor_container_hostname:
          type: string
          title: HTCondor container host
          description: The name to poll instead, when HTCondor runs in a container.
          maxLength: 255
        submitters:
          type: string
          description: The members' accounts, separated by commas. With no submitter
            at all, any job counts.
          maxLength: 2000
        htcondor_other_submitters:
          type: string
          title: Other submitters
          description: Other accounts whose jobs count, separated by commas. ALL means
            anyone.
          maxLength: 2000
      required:
      - id
      - name
    CloudGroupRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        default_flavor:
          type: string
          description: A flavor's name. Jobs that name none get only this one.
          maxLength: 255
        default_image:
          type: string
          description: The image that VMs boot from, by name or ID.
          maxLength: 255
        default_keep_alive:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Seconds that an idle VM is kept after its last job.
        default_keyname:
          type: string
          title: Default key pair
          description: The SSH key pair that may log in as root.
          maxLength: 255
        default_network:
          type: string
          description: The network that VMs join, by name or ID. On EC2, a subnet.
          maxLength: 255
        default_security_groups:
          type: string
          description: Separated by commas.
          maxLength: 2000
        name:
          type: string
          minLength: 1
          description: As jobs give it in their requirements, and as its VMs' names
            begin.
          maxLength: 255
        is_polled:
          type: boolean
          title: Poll HTCondor
          description: Off for a group whose jobs come from a snapshot. An import
            turns it off.
        is_scheduled:
          type: boolean
          title: Boot and delete VMs
          description: The portal carries out this group's plan itself. It drains
            and deletes only VMs that it has booted, or that an operator has adopted.
        htcondor_fqdn:
          type: string
          title: HTCondor host
          description: The central manager, which VMs join.
          maxLength: 255
        htcondor_container_hostname:
          type: string
          title: HTCondor container host
          description: The name to poll instead, when HTCondor runs in a container.
          maxLength: 255
        htcondor_token:
          type: string
          writeOnly: true
          description: The portal's own IDTOKEN. Polls need READ access, and draining
            VMs needs ADMINISTRATOR too.
          maxLength: 65536
        submitters:
          type: string
          description: The members' accounts, separated by commas. With no submitter
            at all, any job counts.
          maxLength: 2000
        htcondor_other_submitters:
          type: string
          title: Other submitters
          description: Other accounts whose jobs count, separated by commas. ALL means
            anyone.
          maxLength: 2000
        worker_token:
          type: string
          writeOnly: true
          description: The IDTOKEN with which VMs join the pool. Jobs can read it,
            so allow it no more than READ, ADVERTISE_MASTER and ADVERTISE_STARTD.
          maxLength: 65536
        worker_cert:
          type: string
          writeOnly: true
          description: In PEM form, if VMs need one to join HTCondor.
          maxLength: 65536
        worker_key:
          type: string
          writeOnly: true
          description: That certificate's key, in PEM form.
          maxLength: 65536
      required:
      - name
    CloudLink:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        resource:
          type: integer
        group:
          type: integer
          title: Cloud group
          description: The resource's logical CPUs are compared with this group's
            ceilings.
      required:
      - group
      - id
      - resource
    CloudLinkRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        resource:
          type: integer
        group:
          type: integer
          title: Cloud group
          description: The resource's logical CPUs are compared with this group's
            ceilings.
      required:
      - group
      - resource
    CloudRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        default_flavor:
          type: string
          description: A flavor's name. Jobs that name none get only this one.
          maxLength: 255
        default_image:
          type: string
          description: The image that VMs boot from, by name or ID.
          maxLength: 255
        default_keep_alive:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Seconds that an idle VM is kept after its last job.
        default_keyname:
          type: string
          title: Default key pair
          description: The SSH key pair that may log in as root.
          maxLength: 255
        default_network:
          type: string
          description: The network that VMs join, by name or ID. On EC2, a subnet.
          maxLength: 255
        default_security_groups:
          type: string
          description: Separated by commas.
          maxLength: 2000
        name:
          type: string
          minLength: 1
          description: Unique in its group.
          maxLength: 255
        enabled:
          type: boolean
          description: A disabled cloud offers no flavors. Its VMs still count.
        priority:
          type: integer
          maximum: 2147483647
          minimum: -2147483648
          description: Clouds with lower numbers are tried first.
        is_polled:
          type: boolean
          title: Poll this cloud
          description: Off for a cloud whose quotas and flavors are imported or typed
            in, and never go stale. An import turns it off.
        cloud_type:
          type: string
          minLength: 1
          title: Type
          description: openstack, amazon, or simulated for trying the scheduler out.
          maxLength: 255
        authurl:
          type: string
          title: Address
          description: Keystone's URL, or an EC2 endpoint. To change it, enter the
            secret again.
          maxLength: 2000
        region:
          type: string
          maxLength: 255
        project:
          type: string
          description: Clouds with one host, port, region and project share its quota.
          maxLength: 255
        project_id:
          type: string
          description: If set, logins use it instead of the project's name.
          maxLength: 255
        project_domain_name:
          type: string
          maxLength: 255
        project_domain_id:
          type: string
          maxLength: 255
        username:
          type: string
          description: On EC2, the access key's ID.
          maxLength: 255
        user_id:
          type: string
          description: If set, logins use it instead of the user's name.
          maxLength: 255
        user_domain_name:
          type: string
          maxLength: 255
        user_domain_id:
          type: string
          maxLength: 255
        password:
          type: string
          writeOnly: true
          description: On EC2, the secret access key.
          maxLength: 65536
        application_credential_id:
          type: string
          description: OpenStack's alternative to a user name and password.
          maxLength: 255
        application_credential_name:
          type: string
          description: Instead of its ID. It needs the user's name or ID too.
          maxLength: 255
        application_credential_secret:
          type: string
          writeOnly: true
          maxLength: 65536
        interface:
          description: |-
            Which endpoints of OpenStack's catalogue to use. Empty is public.

            * `public` - public
            * `internal` - internal
            * `admin` - admin
          oneOf:
          - $ref: '#/components/schemas/InterfaceEnum'
          - $ref: '#/components/schemas/BlankEnum'
        cacertificate:
          type: string
          title: CA bundle
          description: The path of the CA bundle that the cloud's certificate is checked
            with.
          maxLength: 2000
        cores_ctl:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Cores control
          description: The most cores for this group's own VMs. 0 closes the cloud;
            empty is no limit.
        ram_ctl:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: RAM control
          description: The most RAM, in MB, for this group's own VMs. Empty is no
            limit.
        cores_softmax:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Soft maximum
          description: The most cores for the whole project, foreign VMs included.
            Empty is no limit.
        quota_cores:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Cores quota
          description: The project's. Empty is no limit.
        quota_ram:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: RAM quota
          description: The project's, in MB. Empty is no limit.
        quota_instances:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Instance quota
          description: The project's. Empty is no limit.
        override_cores:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Cores override
          description: Counts in place of the cores quota.
        override_ram:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: RAM override
          description: Counts in place of the RAM quota. In MB.
        override_instances:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Instance override
          description: Counts in place of the instance quota.
        vm_boot_volume:
          type: string
          title: Boot volume
          description: 'Such as {"GBs": 20, "GBs_per_core": 5}. Empty boots from local
            disk.'
          maxLength: 255
        spot_price:
          type: number
          format: double
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: The highest bid, per hour. Empty starts VMs on demand.
        excluded_flavors:
          type: array
          items:
            type: string
            minLength: 1
          description: Flavors that are never started here.
        excluded_metadata:
          type: array
          items:
            type: string
            minLength: 1
          description: The group's metadata files that VMs here do without.
        group:
          type: integer
      required:
      - group
      - name
    CloudUsage:
      type: object
      description: '`closed` says why a cloud offers nothing, and `binding` which
        limit runs out first.'
      properties:
        group_name:
          type: string
        cloud_name:
          type: string
        closed:
          type: string
          nullable: true
        cores:
          type: object
          description: '`ceiling` is the most for the cloud''s own VMs, set by `limit`.
            Null is no limit.'
          properties:
            own:
              type: integer
            foreign:
              type: integer
            free:
              type: integer
              nullable: true
            ceiling:
              type: integer
              nullable: true
            limit:
              type: string
              nullable: true
          required:
          - ceiling
          - foreign
          - free
          - limit
          - own
        ram:
          type: object
          description: '`ceiling` is the most for the cloud''s own VMs, set by `limit`.
            Null is no limit.'
          properties:
            own:
              type: integer
            foreign:
              type: integer
            free:
              type: integer
              nullable: true
            ceiling:
              type: integer
              nullable: true
            limit:
              type: string
              nullable: true
          required:
          - ceiling
          - foreign
          - free
          - limit
          - own
        instances:
          type: object
          description: '`ceiling` is the most for the cloud''s own VMs, set by `limit`.
            Null is no limit.'
          properties:
            own:
              type: integer
            foreign:
              type: integer
            free:
              type: integer
              nullable: true
            ceiling:
              type: integer
              nullable: true
            limit:
              type: string
              nullable: true
          required:
          - ceiling
          - foreign
          - free
          - limit
          - own
        states:
          type: object
          additionalProperties:
            type: integer
        binding:
          type: string
          nullable: true
      required:
      - binding
      - closed
      - cloud_name
      - cores
      - group_name
      - instances
      - ram
      - states
    CloudsYamlRequest:
      type: object
      properties:
        group:
          type: integer
        file:
          type: string
          format: binary
        entry:
          type: string
          minLength: 1
          default: ''
          description: Which of the file's clouds, if several.
        name:
          type: string
          minLength: 1
          default: ''
          description: Its name in the portal, if another.
      required:
      - file
      - group
    CollectedCrr:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        collected_at:
          type: string
          format: date-time
          nullable: true
          description: When the site last gave or confirmed this data.
        error:
          type: string
          description: Why the last try failed.
        published_at:
          type: string
          format: date-time
          nullable: true
          description: The latest publication_time in it.
        resource_names:
          type: array
          items:
            type: string
        logical_cpus:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          nullable: true
        capacity_hs06:
          type: number
          format: double
          nullable: true
      required:
      - resource_names
    CollectedCrrRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        collected_at:
          type: string
          format: date-time
          nullable: true
          description: When the site last gave or confirmed this data.
        error:
          type: string
          description: Why the last try failed.
        published_at:
          type: string
          format: date-time
          nullable: true
          description: The latest publication_time in it.
        resource_names:
          type: array
          items:
            type: string
            minLength: 1
        logical_cpus:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          nullable: true
        capacity_hs06:
          type: number
          format: double
          nullable: true
      required:
      - resource_names
    CollectedSite:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        federation:
          type: integer
        name:
          type: string
          description: As its CRR file and its portal say.
          pattern: ^[A-Za-z0-9][A-Za-z0-9._+-]*$
          maxLength: 100
        joined:
          type: string
          format: date
          nullable: true
          description: Its work counts for the federation from this month on. Empty
            for always.
        crr_url:
          type: string
          description: On a host that PORTAL_CRR_IMPORT_HOSTS allows.
          maxLength: 2000
        portal_url:
          type: string
          title: Portal's address
          description: Of the Site Portal that has its usage, such as https://portal.example.org.
            Without one, none of its work is counted.
          maxLength: 2000
        crr:
          allOf:
          - $ref: '#/components/schemas/CollectedCrr'
          readOnly: true
          nullable: true
        usage:
          allOf:
          - $ref: '#/components/schemas/CollectedUsage'
          readOnly: true
          nullable: true
      required:
      - crr
      - crr_url
      - federation
      - id
      - name
      - usage
    CollectedSiteRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        federation:
          type: integer
        name:
          type: string
          minLength: 1
          description: As its CRR file and its portal say.
          pattern: ^[A-Za-z0-9][A-Za-z0-9._+-]*$
          maxLength: 100
        joined:
          type: string
          format: date
          nullable: true
          description: Its work counts for the federation from this month on. Empty
            for always.
        crr_url:
          type: string
          minLength: 1
          description: On a host that PORTAL_CRR_IMPORT_HOSTS allows.
          maxLength: 2000
        portal_url:
          type: string
          title: Portal's address
          description: Of the Site Portal that has its usage, such as https://portal.example.org.
            Without one, none of its work is counted.
          maxLength: 2000
        token:
          type: string
          writeOnly: true
          description: A read-only API token of a viewer at that portal.
          maxLength: 65536
      required:
      - crr_url
      - federation
      - name
    CollectedUsage:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        collected_at:
          type: string
          format: date-time
          nullable: true
          description: When the site last gave or confirmed this data.
        error:
          type: string
          description: Why the last try failed.
    CollectedUsageRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        collected_at:
          type: string
          format: date-time
          nullable: true
          description: When the site last gave or confirmed this data.
        error:
          type: string
          description: Why the last try failed.
    Comparison:
      type: object
      properties:
        site:
          type: string
          description: Its name.
        month:
          type: string
          description: YYYY-MM, in UTC.
        ce:
          type: string
        vo:
          type: string
        jobs:
          type: integer
          description: Those that the portal would send.
        reported_jobs:
          type: integer
        work_hours:
          type: number
          format: double
        reported_work_hours:
          type: number
          format: double
        agrees:
          type: boolean
          description: The jobs are equal, and the work is within 0.1%.
        causes:
          type: array
          items:
            type: string
          description: Of a difference.
      required:
      - agrees
      - causes
      - ce
      - jobs
      - month
      - reported_jobs
      - reported_work_hours
      - site
      - vo
      - work_hours
    ConfigurationChange:
      type: object
      properties:
        action:
          type: string
          description: added, changed or removed.
        place:
          type: string
          description: Such as sites[EXAMPLE-SITE].log_sources[farm].
        before:
          type: object
          additionalProperties: {}
          description: The fields that changed, as they were.
        after:
          type: object
          additionalProperties: {}
          description: The fields that were set or changed.
      required:
      - action
      - after
      - before
      - place
    ConfigurationReport:
      type: object
      properties:
        added:
          type: integer
        changed:
          type: integer
        removed:
          type: integer
        changes:
          type: array
          items:
            $ref: '#/components/schemas/ConfigurationChange'
        warnings:
          type: array
          items:
            type: string
          description: What pruning left, and what retention will remove.
      required:
      - added
      - changed
      - changes
      - removed
      - warnings
    Connection:
      type: object
      properties:
        detail:
          type: string
          description: What was found.
      required:
      - detail
    CrrPublication:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        site_name:
          type: string
        published_at:
          type: string
          format: date-time
          nullable: true
          title: Published
          description: The document's publication_time.
        unpublished_since:
          type: string
          format: date-time
          nullable: true
          description: When the oldest change that the document lacks was made.
        unpublished_by:
          description: Who made the changes that it lacks.
        problem:
          type: string
          description: Why the document is not fresh; empty if it is.
        own_keys:
          title: Top-level keys
          description: 'Published beside computingresources, as a JSON object: {"contact":
            "ops"}.'
      required:
      - id
      - problem
      - site
      - site_name
    CrrUploadRequest:
      type: object
      properties:
        file:
          type: string
          format: binary
      required:
      - file
    DailyUsage:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        day:
          type: string
          format: date
        source_id:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          nullable: true
          description: The log source that gave the jobs.
        cluster:
          type: string
        vo:
          type: string
        queue:
          type: string
        submit_host:
          type: string
        infrastructure:
          $ref: '#/components/schemas/InfrastructureEnum'
        benchmark_type:
          description: |-
            The unit of work. Si2k counts as HEPSPEC. Empty for jobs with no benchmark.

            * `Si2k` - Si2k
            * `HEPSPEC` - HEPSPEC
            * `HEPscore23` - HEPscore23
          oneOf:
          - $ref: '#/components/schemas/BenchmarkTypeEnum'
          - $ref: '#/components/schemas/BlankEnum'
        benchmark:
          type: string
          description: The type and level that applied.
        jobs:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        wall_seconds:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        core_seconds:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: Wall time times processors.
        cpu_seconds:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        gpu_seconds:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: Wall time times GPUs.
        work:
          type: number
          format: double
          description: Core-seconds times the benchmark's level.
        longest_wall_seconds:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: Of any one job.
      required:
      - core_seconds
      - cpu_seconds
      - day
      - id
      - infrastructure
      - jobs
      - longest_wall_seconds
      - site
      - submit_host
      - wall_seconds
      - work
    DayChange:
      type: object
      properties:
        day:
          type: string
          format: date
        jobs_before:
          type: integer
        jobs:
          type: integer
      required:
      - day
      - jobs
      - jobs_before
    DayCount:
      type: object
      properties:
        day:
          type: string
          format: date
        jobs:
          type: integer
        published_at:
          type: string
          format: date-time
          nullable: true
      required:
      - day
      - jobs
      - published_at
    Delivery:
      type: object
      properties:
        site:
          type: string
        work:
          type: array
          items:
            $ref: '#/components/schemas/MonthlyWork'
        pledges:
          type: array
          items:
            $ref: '#/components/schemas/Promise'
      required:
      - pledges
      - site
      - work
    Difference:
      type: object
      properties:
        action:
          type: string
          description: added, changed or removed.
        place:
          type: string
        before:
          type: string
          description: JSON text; empty for no value.
        after:
          type: string
          description: JSON text; empty for no value.
      required:
      - action
      - after
      - before
      - place
    Error:
      type: object
      properties:
        detail:
          type: string
          description: What is wrong.
        errors:
          description: 'Each fault: by field, or as a list when a file is refused.'
      required:
      - detail
    Explanation:
      type: object
      description: One cloud's answer to "why is no VM starting?".
      properties:
        cloud_name:
          type: string
        cause:
          $ref: '#/components/schemas/CauseEnum'
        reason:
          type: string
      required:
      - cause
      - cloud_name
      - reason
    Federation:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          description: As in CRIC, such as DE-DESY-T2.
          pattern: ^[A-Za-z0-9][A-Za-z0-9._+-]*$
          maxLength: 100
        description:
          type: string
          maxLength: 200
        is_public:
          type: boolean
          title: Public
          description: Anyone may download all its sites' resources, as /federations/NAME.json.
        sites:
          type: array
          items:
            type: integer
          readOnly: true
          description: Ours. Each is added as a membership.
      required:
      - id
      - name
      - sites
    FederationPledge:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        federation:
          type: integer
        vo:
          type: integer
        year:
          type: integer
          maximum: 2200
          minimum: 2000
          description: The calendar year in which the pledge begins.
        first_month:
          allOf:
          - $ref: '#/components/schemas/FirstMonthEnum'
          description: |-
            The pledge lasts twelve months from this one.

            * `4` - April, as in WLCG
            * `1` - January
            * `2` - February
            * `3` - March
            * `5` - May
            * `6` - June
            * `7` - July
            * `8` - August
            * `9` - September
            * `10` - October
            * `11` - November
            * `12` - December
          minimum: 0
          maximum: 9223372036854775807
        power:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: 'Kept up all year, in the benchmark below: 100 cores of 12
            each are 1200.'
        benchmark_type:
          allOf:
          - $ref: '#/components/schemas/PledgeBenchmarkTypeEnum'
          title: Benchmark
      required:
      - federation
      - id
      - power
      - vo
      - year
    FederationPledgeRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        federation:
          type: integer
        vo:
          type: integer
        year:
          type: integer
          maximum: 2200
          minimum: 2000
          description: The calendar year in which the pledge begins.
        first_month:
          allOf:
          - $ref: '#/components/schemas/FirstMonthEnum'
          description: |-
            The pledge lasts twelve months from this one.

            * `4` - April, as in WLCG
            * `1` - January
            * `2` - February
            * `3` - March
            * `5` - May
            * `6` - June
            * `7` - July
            * `8` - August
            * `9` - September
            * `10` - October
            * `11` - November
            * `12` - December
          minimum: 0
          maximum: 9223372036854775807
        power:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: 'Kept up all year, in the benchmark below: 100 cores of 12
            each are 1200.'
        benchmark_type:
          allOf:
          - $ref: '#/components/schemas/PledgeBenchmarkTypeEnum'
          title: Benchmark
      required:
      - federation
      - power
      - vo
      - year
    FederationRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        name:
          type: string
          minLength: 1
          description: As in CRIC, such as DE-DESY-T2.
          pattern: ^[A-Za-z0-9][A-Za-z0-9._+-]*$
          maxLength: 100
        description:
          type: string
          maxLength: 200
        is_public:
          type: boolean
          title: Public
          description: Anyone may download all its sites' resources, as /federations/NAME.json.
      required:
      - name
    FederationSite:
      type: object
      properties:
        name:
          type: string
        is_collected:
          type: boolean
        id:
          type: integer
          description: The site's, or the collected site's.
        joined:
          type: string
          format: date
          nullable: true
        resources:
          type: array
          items:
            type: string
        logical_cpus:
          type: integer
          nullable: true
        capacity_hs06:
          type: number
          format: double
          nullable: true
        crr_published_at:
          type: string
          format: date-time
          nullable: true
        usage_collected_at:
          type: string
          format: date-time
          nullable: true
          description: If it is collected.
        last_job_on:
          type: string
          format: date
          nullable: true
          description: If it is one of ours.
        shares:
          type: array
          items:
            $ref: '#/components/schemas/SiteShare'
          description: Since it joined. Empty with no usage.
        findings:
          type: array
          items:
            type: string
      required:
      - capacity_hs06
      - crr_published_at
      - findings
      - id
      - is_collected
      - joined
      - last_job_on
      - logical_cpus
      - name
      - resources
      - shares
      - usage_collected_at
    FieldEnum:
      enum:
      - charged_group
      - user
      - queue
      - issuer
      - dn
      - token
      type: string
      description: |-
        * `charged_group` - CHARGEDSAAP
        * `user` - User name
        * `queue` - Queue
        * `issuer` - Token issuer
        * `dn` - DN or token subject
        * `token` - Token issuer,subject
    Finding:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        is_silenced:
          type: boolean
          readOnly: true
        rule:
          type: string
          readOnly: true
          description: The check that found it.
        severity:
          allOf:
          - $ref: '#/components/schemas/SeverityEnum'
          readOnly: true
        owner:
          type: string
          readOnly: true
          title: Site or cloud group
        subject:
          type: string
          readOnly: true
          description: The queue, VO, cloud or source.
        message:
          type: string
          readOnly: true
          title: What is wrong
        evidence:
          type: string
          readOnly: true
        way_out:
          type: string
          readOnly: true
        fix_label:
          type: string
          readOnly: true
        fix_url:
          type: string
          readOnly: true
          description: The admin page on which to put it right.
        first_seen_at:
          type: string
          format: date-time
          readOnly: true
          title: First seen
        is_open:
          type: boolean
          readOnly: true
          title: Open
        silence_reason:
          type: string
          title: Reason to silence it
          description: With a reason, it leaves the dashboard and the alerts. Empty
            it to undo that.
          maxLength: 500
        emailed_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
          title: E-mailed
        posted_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
          title: Sent to the webhook
      required:
      - emailed_at
      - evidence
      - first_seen_at
      - fix_label
      - fix_url
      - id
      - is_open
      - is_silenced
      - message
      - owner
      - posted_at
      - rule
      - severity
      - subject
      - way_out
    FindingRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        silence_reason:
          type: string
          title: Reason to silence it
          description: With a reason, it leaves the dashboard and the alerts. Empty
            it to undo that.
          maxLength: 500
    FirstMonthEnum:
      enum:
      - 4
      - 1
      - 2
      - 3
      - 5
      - 6
      - 7
      - 8
      - 9
      - 10
      - 11
      - 12
      type: integer
      description: |-
        * `4` - April, as in WLCG
        * `1` - January
        * `2` - February
        * `3` - March
        * `5` - May
        * `6` - June
        * `7` - July
        * `8` - August
        * `9` - September
        * `10` - October
        * `11` - November
        * `12` - December
    Flavor:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        cloud:
          type: integer
        name:
          type: string
          description: Unique on its cloud.
          maxLength: 255
        flavor_id:
          type: string
          description: The cloud's own.
          maxLength: 255
        cores:
          type: integer
          maximum: 2147483647
          minimum: 1
        ram:
          type: integer
          maximum: 2147483647
          minimum: 1
          description: In MB.
        disk:
          type: integer
          maximum: 2147483647
          minimum: 0
          description: In GB. 0 boots from a volume, which suits any request for disk.
        swap:
          type: integer
          maximum: 2147483647
          minimum: 0
          description: In GB.
      required:
      - cloud
      - cores
      - flavor_id
      - id
      - name
      - ram
    FlavorRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        cloud:
          type: integer
        name:
          type: string
          minLength: 1
          description: Unique on its cloud.
          maxLength: 255
        flavor_id:
          type: string
          minLength: 1
          description: The cloud's own.
          maxLength: 255
        cores:
          type: integer
          maximum: 2147483647
          minimum: 1
        ram:
          type: integer
          maximum: 2147483647
          minimum: 1
          description: In MB.
        disk:
          type: integer
          maximum: 2147483647
          minimum: 0
          description: In GB. 0 boots from a volume, which suits any request for disk.
        swap:
          type: integer
          maximum: 2147483647
          minimum: 0
          description: In GB.
      required:
      - cloud
      - cores
      - flavor_id
      - name
      - ram
    FlavorToLaunchRequest:
      type: object
      description: Finds the `cloud` that a line of the plan names. A null counts
        as a key that is absent.
      properties:
        group_name:
          type: string
          minLength: 1
          maxLength: 255
        cloud_name:
          type: string
          minLength: 1
          maxLength: 255
        flavor:
          type: string
          minLength: 1
          description: As cloud:name, or the name alone.
          maxLength: 511
      required:
      - cloud_name
      - flavor
      - group_name
    ForgetOptionsRequest:
      type: object
      properties:
        dry_run:
          type: boolean
          default: false
          description: Only say what would happen.
        month:
          type: string
          minLength: 1
          description: YYYY-MM, or else all.
          pattern: ^[12][0-9]{3}-(0[1-9]|1[0-2])$
    ForgetPlan:
      type: object
      properties:
        jobs:
          type: integer
        ce_records:
          type: integer
        months:
          type: array
          items:
            $ref: '#/components/schemas/MonthOfJobs'
        notes:
          type: array
          items:
            type: string
          description: For people to read.
      required:
      - ce_records
      - jobs
      - months
      - notes
    Forgetting:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        source:
          type: integer
          nullable: true
        source_name:
          type: string
          description: Empty for jobs and CE records that had no source.
          maxLength: 100
        format:
          oneOf:
          - $ref: '#/components/schemas/LogFormatEnum'
          - $ref: '#/components/schemas/BlankEnum'
        month:
          type: string
          nullable: true
          readOnly: true
          description: YYYY-MM. Null for all months.
        jobs:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        ce_records:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        saved_to:
          type: string
          nullable: true
          description: The saved copy.
        requested_at:
          type: string
          format: date-time
          readOnly: true
          title: Requested
        finished_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
          title: Finished
        read_back_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
          title: Read back
          description: When all of the copy was last stored.
      required:
      - finished_at
      - id
      - month
      - read_back_at
      - requested_at
      - saved_to
      - site
    Identity:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        ce_id:
          type: string
          title: CE
        dn:
          type: string
        fqan:
          type: string
        local_user:
          type: string
          description: A uid or a name, as the CE logs it.
        issuer:
          type: string
          description: Of the jobs' token.
        token_group:
          type: string
          description: That token's first group.
        is_from_job:
          type: boolean
          title: From the job's record
          description: The jobs needed no CE record.
      required:
      - ce_id
      - id
      - site
    IdleJobGroup:
      type: object
      properties:
        group_name:
          type: string
        target_alias:
          type: string
          nullable: true
        user:
          type: string
          nullable: true
        job_priority:
          type: integer
        instance_type:
          type: string
          nullable: true
        image:
          type: string
          nullable: true
        network:
          type: string
          nullable: true
        keep_alive:
          type: integer
          nullable: true
        user_data:
          type: string
          nullable: true
        request_cpus:
          type: integer
        request_ram:
          type: integer
        request_disk:
          type: integer
        request_swap:
          type: integer
        idle:
          type: integer
        queue_date:
          type: integer
        flavors:
          type: array
          items:
            type: string
        fits:
          type: boolean
      required:
      - fits
      - flavors
      - group_name
      - idle
      - image
      - instance_type
      - job_priority
      - keep_alive
      - network
      - queue_date
      - request_cpus
      - request_disk
      - request_ram
      - request_swap
      - target_alias
      - user
      - user_data
    IdleVm:
      type: object
      properties:
        group_name:
          type: string
        cloud_name:
          type: string
        vmid:
          type: string
        hostname:
          type: string
          nullable: true
        poller_status:
          type: string
        age:
          type: integer
        reason:
          type: string
        allowed:
          type: integer
      required:
      - age
      - allowed
      - cloud_name
      - group_name
      - hostname
      - poller_status
      - reason
      - vmid
    ImportReport:
      type: object
      properties:
        sites:
          type: array
          items:
            $ref: '#/components/schemas/SiteReport'
        warnings:
          type: array
          items:
            type: string
      required:
      - sites
      - warnings
    ImportedSnapshot:
      type: object
      properties:
        groups:
          type: integer
        clouds:
          type: integer
        flavors:
          type: integer
        vms:
          type: integer
        jobs:
          type: integer
        warnings:
          type: array
          items:
            type: string
      required:
      - clouds
      - flavors
      - groups
      - jobs
      - vms
      - warnings
    InfrastructureEnum:
      enum:
      - grid
      - local
      type: string
      description: |-
        * `grid` - grid
        * `local` - local
    InterfaceEnum:
      enum:
      - public
      - internal
      - admin
      type: string
      description: |-
        * `public` - public
        * `internal` - internal
        * `admin` - admin
    Job:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        cluster:
          type: string
          description: Within which its job id counts. Empty for the unnamed cluster.
          maxLength: 40
        local_job_id:
          type: string
        local_user_id:
          type: string
        global_user_name:
          type: string
        fqan:
          type: string
        vo:
          type: string
        vo_group:
          type: string
        vo_role:
          type: string
        queue:
          type: string
        submit_host:
          type: string
        infrastructure:
          $ref: '#/components/schemas/InfrastructureEnum'
        benchmark_type:
          type: string
          nullable: true
        benchmark_level:
          type: number
          format: double
          nullable: true
        submit_time:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: Epoch seconds.
        start_time:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: Epoch seconds.
        end_time:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: Epoch seconds.
        wall_duration:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: Seconds, not multiplied by processors.
        cpu_duration:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: Seconds.
        processors:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        node_count:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: 0 where the log does not say.
        node:
          type: string
          description: The first that it ran on.
          maxLength: 255
        gpus:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        memory_real:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: KB.
        memory_virtual:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: KB.
        account:
          type: integer
        identity:
          type: integer
          nullable: true
      required:
      - account
      - benchmark_level
      - benchmark_type
      - cpu_duration
      - end_time
      - gpus
      - id
      - infrastructure
      - local_job_id
      - memory_real
      - memory_virtual
      - node_count
      - processors
      - queue
      - site
      - start_time
      - submit_host
      - submit_time
      - vo
      - vo_group
      - vo_role
      - wall_duration
    JobRow:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        count:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          title: Jobs
        state:
          $ref: '#/components/schemas/JobRowStateEnum'
        queued:
          type: string
          format: date-time
          description: When the oldest of them was submitted.
        target_alias:
          type: string
          description: Keeps them to the clouds that this alias lists.
          maxLength: 255
        user:
          type: string
          maxLength: 255
        job_priority:
          type: integer
          maximum: 2147483647
          minimum: -2147483648
          description: Higher numbers come first.
        instance_type:
          type: string
          description: The one flavor that they accept, as cloud:name.
          maxLength: 255
        image:
          type: string
          maxLength: 255
        network:
          type: string
          maxLength: 255
        keep_alive:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Seconds that their VMs are kept when idle.
        user_data:
          type: string
          description: Names extra contextualisation files.
          maxLength: 2000
        request_cpus:
          type: integer
          maximum: 2147483647
          minimum: 0
          title: Cores
          description: For each job.
        request_ram:
          type: integer
          maximum: 2147483647
          minimum: 0
          title: RAM
          description: In MB, for each job.
        request_disk:
          type: integer
          maximum: 2147483647
          minimum: 0
          title: Disk
          description: In GB, for each job.
        request_swap:
          type: integer
          maximum: 2147483647
          minimum: 0
          title: Swap
          description: In GB, for each job.
        group:
          type: integer
      required:
      - group
      - id
      - queued
    JobRowStateEnum:
      enum:
      - idle
      - running
      - held
      - completed
      - other
      type: string
      description: |-
        * `idle` - idle
        * `running` - running
        * `held` - held
        * `completed` - completed
        * `other` - other
    KindEnum:
      enum:
      - jobs
      - summaries
      - normalised
      - sync
      type: string
      description: |-
        * `jobs` - jobs
        * `summaries` - summaries
        * `normalised` - normalised
        * `sync` - sync
    Launch:
      type: object
      description: All that starting a VM takes. `worker_cert` and `worker_key` are
        gzipped, then base64.
      properties:
        group_name:
          type: string
        cloud_name:
          type: string
        cloud_priority:
          type: integer
        region:
          type: string
          nullable: true
        cloud_type:
          type: string
        htcondor_fqdn:
          type: string
          nullable: true
        htcondor_container_hostname:
          type: string
          nullable: true
        htcondor_other_submitters:
          type: string
          nullable: true
        vm_boot_volume:
          type: string
          nullable: true
        spot_price:
          type: number
          format: double
          nullable: true
        authurl:
          type: string
          nullable: true
        cacertificate:
          type: string
          nullable: true
        project_domain_name:
          type: string
          nullable: true
        project_domain_id:
          type: string
          nullable: true
        project:
          type: string
          nullable: true
        user_domain_name:
          type: string
          nullable: true
        user_domain_id:
          type: string
          nullable: true
        username:
          type: string
          nullable: true
        default_flavor:
          type: string
          nullable: true
        default_image:
          type: string
          nullable: true
        default_keep_alive:
          type: integer
          nullable: true
        default_keyname:
          type: string
          nullable: true
        default_network:
          type: string
          nullable: true
        default_security_groups:
          type: string
          nullable: true
        VMs:
          type: integer
        VMs_max:
          type: integer
          nullable: true
        cores_ctl:
          type: integer
          nullable: true
        cores_softmax:
          type: integer
          nullable: true
        cores_limit:
          type: integer
          nullable: true
        cores_max:
          type: integer
          nullable: true
        cores_used:
          type: integer
        cores_foreign:
          type: integer
        disk_used:
          type: integer
        ram_ctl:
          type: integer
          nullable: true
        ram_max:
          type: integer
          nullable: true
        ram_limit:
          type: integer
          nullable: true
        ram_used:
          type: integer
        ram_foreign:
          type: integer
        swap_used:
          type: integer
        flavor:
          type: string
        flavor_id:
          type: string
        flavor_slots:
          type: integer
          nullable: true
        flavor_cores:
          type: integer
        flavor_disk:
          type: integer
        flavor_ram:
          type: integer
        flavor_swap:
          type: integer
        flavor_VMs:
          type: integer
        flavor_starting:
          type: integer
        flavor_unregistered:
          type: integer
        flavor_idle:
          type: integer
        flavor_running:
          type: integer
        flavor_retiring:
          type: integer
        flavor_error:
          type: integer
        flavor_manual:
          type: integer
        updater:
          type: string
          nullable: true
        project_id:
          type: string
          nullable: true
        password:
          type: string
          nullable: true
        application_credential_id:
          type: string
          nullable: true
        application_credential_secret:
          type: string
          nullable: true
        worker_cert:
          type: string
          nullable: true
        worker_key:
          type: string
          nullable: true
        metadata:
          type: array
          items:
            type: object
            properties:
              name:
                type: string
              source:
                enum:
                - group
                - cloud
                type: string
              mime_type:
                type: string
              content:
                type: string
            required:
            - content
            - mime_type
            - name
            - source
      required:
      - VMs
      - VMs_max
      - application_credential_id
      - application_credential_secret
      - authurl
      - cacertificate
      - cloud_name
      - cloud_priority
      - cloud_type
      - cores_ctl
      - cores_foreign
      - cores_limit
      - cores_max
      - cores_softmax
      - cores_used
      - default_flavor
      - default_image
      - default_keep_alive
      - default_keyname
      - default_network
      - default_security_groups
      - disk_used
      - flavor
      - flavor_VMs
      - flavor_cores
      - flavor_disk
      - flavor_error
      - flavor_id
      - flavor_idle
      - flavor_manual
      - flavor_ram
      - flavor_retiring
      - flavor_running
      - flavor_slots
      - flavor_starting
      - flavor_swap
      - flavor_unregistered
      - group_name
      - htcondor_container_hostname
      - htcondor_fqdn
      - htcondor_other_submitters
      - metadata
      - password
      - project
      - project_domain_id
      - project_domain_name
      - project_id
      - ram_ctl
      - ram_foreign
      - ram_limit
      - ram_max
      - ram_used
      - region
      - spot_price
      - swap_used
      - updater
      - user_domain_id
      - user_domain_name
      - username
      - vm_boot_volume
      - worker_cert
      - worker_key
    LogFile:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        source:
          type: integer
        path:
          type: string
          description: Where it was last seen.
        host:
          type: string
          description: The host whose shipper sent it, or nothing if it was read on
            the portal's.
          readOnly: true
        is_ce_log:
          type: boolean
          title: CE log
        read:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: 'Records: the sum of the next four.'
        stored:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: New or replaced records.
        duplicates:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Stored before.
        skipped:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Other events, job steps, jobs that never started, and those
            of frozen months.
        rejected:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Malformed records.
        frozen:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          title: Of frozen months
          description: Those of the skipped that are of a frozen month.
        lines:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Whole lines read.
        bytes_read:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Once decompressed.
        bytes_waiting:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Of an unfinished last record, left for the next run.
        read_at:
          type: string
          format: date-time
          nullable: true
          title: Last grew
        rewound:
          type: boolean
          description: The next run that finds it reads it from its start.
      required:
      - host
      - id
      - path
      - source
    LogFormatEnum:
      enum:
      - htcondor
      - arc
      - arc-ce
      - slurm
      - lsf
      - pbs
      - sge
      - records
      type: string
      description: |-
        * `htcondor` - HTCondor
        * `arc` - ARC
        * `arc-ce` - ARC, for CE records only
        * `slurm` - Slurm
        * `lsf` - LSF
        * `pbs` - PBS or Torque
        * `sge` - Grid Engine
        * `records` - Job records
    LogSource:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        name:
          type: string
          maxLength: 100
        format:
          allOf:
          - $ref: '#/components/schemas/LogFormatEnum'
          description: |-
            Of the batch logs. CE logs are recognised by their content.

            * `htcondor` - HTCondor
            * `arc` - ARC
            * `arc-ce` - ARC, for CE records only
            * `slurm` - Slurm
            * `lsf` - LSF
            * `pbs` - PBS or Torque
            * `sge` - Grid Engine
            * `records` - Job records
        paths:
          type: string
          description: 'One a line: a file, a folder, or a pattern such as /var/log/lsf/lsb.acct*.
            Leave it empty if the logs are on another host.'
          maxLength: 10000
        time_zone:
          type: string
          description: 'Of times that the batch log gives with no zone, as Slurm does:
            Europe/Zurich.'
          maxLength: 64
        cluster:
          description: Needed only if the site has several batch systems that count
            job ids apart. Give a batch log's source and those of its CEs the same
            one.
          oneOf:
          - type: string
            pattern: ^[-a-zA-Z0-9_]+$
            maxLength: 40
          - type: string
            maxLength: 0
        submit_host:
          description: What APEL calls the CE of the grid jobs in HTCondor's history.
            If it is empty, each job's own host gives HOST:9619/HOST-condor. It applies
            to jobs read from then on.
          oneOf:
          - type: string
            pattern: ^[!-~]+$
            maxLength: 255
          - type: string
            maxLength: 0
        is_virtual:
          type: boolean
          title: Virtual
          description: The jobs run on virtual machines.
        enabled:
          type: boolean
          description: Read on a schedule, and expected to give jobs.
        last_read_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
          title: Last read
        last_job_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
          title: Last gave a job
          description: When a run last stored a new job.
        last_error:
          type: string
          readOnly: true
          description: What the last run could not read.
        unfinished:
          type: boolean
          readOnly: true
          description: A run is under way, or was interrupted.
      required:
      - id
      - last_error
      - last_job_at
      - last_read_at
      - name
      - site
      - unfinished
    LogSourceRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        site:
          type: integer
        name:
          type: string
          minLength: 1
          maxLength: 100
        format:
          allOf:
          - $ref: '#/components/schemas/LogFormatEnum'
          description: |-
            Of the batch logs. CE logs are recognised by their content.

            * `htcondor` - HTCondor
            * `arc` - ARC
            * `arc-ce` - ARC, for CE records only
            * `slurm` - Slurm
            * `lsf` - LSF
            * `pbs` - PBS or Torque
            * `sge` - Grid Engine
            * `records` - Job records
        paths:
          type: string
          description: 'One a line: a file, a folder, or a pattern such as /var/log/lsf/lsb.acct*.
            Leave it empty if the logs are on another host.'
          maxLength: 10000
        time_zone:
          type: string
          minLength: 1
          description: 'Of times that the batch log gives with no zone, as Slurm does:
            Europe/Zurich.'
          maxLength: 64
        cluster:
          description: Needed only if the site has several batch systems that count
            job ids apart. Give a batch log's source and those of its CEs the same
            one.
          oneOf:
          - type: string
            pattern: ^[-a-zA-Z0-9_]+$
            maxLength: 40
          - type: string
            maxLength: 0
        submit_host:
          description: What APEL calls the CE of the grid jobs in HTCondor's history.
            If it is empty, each job's own host gives HOST:9619/HOST-condor. It applies
            to jobs read from then on.
          oneOf:
          - type: string
            pattern: ^[!-~]+$
            maxLength: 255
          - type: string
            maxLength: 0
        is_virtual:
          type: boolean
          title: Virtual
          description: The jobs run on virtual machines.
        enabled:
          type: boolean
          description: Read on a schedule, and expected to give jobs.
      required:
      - name
      - site
    MappingRule:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        priority:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Of the rules that match a job, the lowest number wins.
        field:
          allOf:
          - $ref: '#/components/schemas/FieldEnum'
          title: Match on
        pattern:
          type: string
          description: The whole value, in the same letter case. * is any text and
            ? any character.
          maxLength: 255
        fqan:
          type: string
          description: Such as /atlas/Role=pilot. The VO, group and role come from
            it.
          pattern: ^/[\w.-]+(/[\w.=-]+)*$
          maxLength: 255
      required:
      - field
      - fqan
      - id
      - pattern
      - site
    MappingRuleRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        site:
          type: integer
        priority:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Of the rules that match a job, the lowest number wins.
        field:
          allOf:
          - $ref: '#/components/schemas/FieldEnum'
          title: Match on
        pattern:
          type: string
          minLength: 1
          description: The whole value, in the same letter case. * is any text and
            ? any character.
          maxLength: 255
        fqan:
          type: string
          minLength: 1
          description: Such as /atlas/Role=pilot. The VO, group and role come from
            it.
          pattern: ^/[\w.-]+(/[\w.=-]+)*$
          maxLength: 255
      required:
      - field
      - fqan
      - pattern
      - site
    Matches:
      type: object
      properties:
        jobs:
          type: integer
          nullable: true
          description: Null until the jobs have been sorted by new sets of nodes.
      required:
      - jobs
    Membership:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        federation:
          type: integer
        site:
          type: integer
        joined:
          type: string
          format: date
          nullable: true
          description: Its work counts for the federation from this month on. Empty
            for always.
      required:
      - federation
      - id
      - site
    MembershipRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        federation:
          type: integer
        site:
          type: integer
        joined:
          type: string
          format: date
          nullable: true
          description: Its work counts for the federation from this month on. Empty
            for always.
      required:
      - federation
      - site
    MessageFormatEnum:
      enum:
      - normalised-v0.4
      - normalised-v0.3
      - summaries-v0.4
      - summaries-v0.2
      - jobs-v0.4
      - jobs-v0.3
      - jobs-car
      type: string
      description: |-
        * `normalised-v0.4` - Normalised summaries, v0.4
        * `normalised-v0.3` - Normalised summaries, v0.3
        * `summaries-v0.4` - Summaries, v0.4
        * `summaries-v0.2` - Summaries, v0.2
        * `jobs-v0.4` - Job records, v0.4
        * `jobs-v0.3` - Job records, v0.3
        * `jobs-car` - Job records, CAR XML
    MessageText:
      type: object
      properties:
        kind:
          type: string
        records:
          type: integer
        text:
          type: string
      required:
      - kind
      - records
      - text
    MetadataCollation:
      type: object
      properties:
        group_metadata:
          type: object
          additionalProperties:
            type: object
            additionalProperties:
              type: array
              items:
                type: object
                properties:
                  name:
                    type: string
                  source:
                    enum:
                    - group
                    - cloud
                    type: string
                  mime_type:
                    type: string
                required:
                - mime_type
                - name
                - source
      required:
      - group_metadata
    MetadataFile:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        group:
          type: integer
        cloud:
          type: integer
          nullable: true
          description: Empty for all of the group's clouds.
        name:
          type: string
          description: Such as cvmfs.yaml. A name that holds .j2 makes it a Jinja2
            template.
          maxLength: 255
        enabled:
          type: boolean
        priority:
          type: integer
          maximum: 2147483647
          minimum: -2147483648
          description: Files with lower numbers come first.
        mime_type:
          type: string
          description: Such as cloud-config or ucernvm-config.
          maxLength: 255
        content:
          type: string
          description: Viewers can read it, so keep secrets out.
          maxLength: 1000000
      required:
      - group
      - id
      - name
    MetadataFileRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        group:
          type: integer
        cloud:
          type: integer
          nullable: true
          description: Empty for all of the group's clouds.
        name:
          type: string
          minLength: 1
          description: Such as cvmfs.yaml. A name that holds .j2 makes it a Jinja2
            template.
          maxLength: 255
        enabled:
          type: boolean
        priority:
          type: integer
          maximum: 2147483647
          minimum: -2147483648
          description: Files with lower numbers come first.
        mime_type:
          type: string
          minLength: 1
          description: Such as cloud-config or ucernvm-config.
          maxLength: 255
        content:
          type: string
          description: Viewers can read it, so keep secrets out.
          maxLength: 1000000
      required:
      - group
      - name
    MissingFlavor:
      type: object
      properties:
        cloud_name:
          type: string
        cause:
          $ref: '#/components/schemas/CauseEnum'
        reason:
          type: string
        group_name:
          type: string
        flavor:
          type: string
      required:
      - cause
      - cloud_name
      - flavor
      - group_name
      - reason
    Month:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        month:
          type: string
          description: YYYY-MM, in UTC.
        frozen:
          type: boolean
          description: Its jobs have been removed, so its summaries are final.
        thawed_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
          title: Thawed
          description: It takes jobs again from then on, and stays frozen until they
            are all back.
        late_jobs:
          type: integer
          readOnly: true
          description: Read since it was frozen, and not counted.
        late_ce_records:
          type: integer
          readOnly: true
          description: Read since it was frozen, too late to make its jobs grid jobs.
        summarised:
          type: integer
          description: Jobs in its summaries.
        published:
          type: integer
          description: Jobs in its latest publication.
        sent:
          type: integer
          description: The same, once it has left the outbox; else 0.
        is_sent:
          type: boolean
          description: Its latest publication has left the outbox.
        is_held:
          type: boolean
          description: It waits for APEL to clear it.
        last_published_at:
          type: string
          format: date-time
          nullable: true
      required:
      - id
      - is_held
      - is_sent
      - last_published_at
      - late_ce_records
      - late_jobs
      - month
      - published
      - sent
      - site
      - summarised
      - thawed_at
    MonthOfJobs:
      type: object
      properties:
        month:
          type: string
          description: YYYY-MM.
        jobs:
          type: integer
      required:
      - jobs
      - month
    MonthlyWork:
      type: object
      properties:
        month:
          type: string
          description: YYYY-MM, in UTC.
        vo:
          type: string
        delivered_hours:
          type: number
          format: double
        reported_hours:
          type: number
          format: double
        unsent_hours:
          type: object
          additionalProperties:
            type: number
            format: double
          description: By reason.
        jobs_without_benchmark:
          type: integer
      required:
      - delivered_hours
      - jobs_without_benchmark
      - month
      - reported_hours
      - unsent_hours
      - vo
    MoveOptionsRequest:
      type: object
      properties:
        dry_run:
          type: boolean
          default: false
          description: Only say what would happen.
        time_zone:
          type: string
          minLength: 1
        cluster:
          type: string
    MovePlan:
      type: object
      properties:
        sentences:
          type: array
          items:
            type: string
          description: For people to read.
        merged:
          type: integer
          nullable: true
          description: Jobs that are there already.
        is_partial:
          type: boolean
          description: The move is too large to try, so its counts are upper bounds
            or null.
        jobs_to_zone:
          type: integer
        jobs_to_cluster:
          type: integer
        ce_records:
          type: integer
        kept:
          type: integer
          nullable: true
          description: Jobs that keep their times, as they would enter a frozen month.
      required:
      - ce_records
      - is_partial
      - jobs_to_cluster
      - jobs_to_zone
      - kept
      - merged
      - sentences
    NestedAccessPoint:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          description: Its key in the document.
        endpoint_urls:
          type: array
          items:
            type: string
          description: One for each compute element, such as condor://ce01.example.org:9619.
        flavour:
          type: string
          description: Such as ARC-CE or HTCondor-CE.
        version:
          type: string
          description: Of the compute element, such as 6.20.
        shares:
          type: array
          items:
            type: string
          description: The names of the shares that it reaches. With none, it reaches
            them all.
        own_keys:
          type: object
          additionalProperties: {}
          description: 'Published beside the standard keys, as a JSON object: {"gpu_model":
            "A100"}.'
      required:
      - id
      - name
    NestedAccessPointRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        name:
          type: string
          minLength: 1
          description: Its key in the document.
        endpoint_urls:
          type: array
          items:
            type: string
            minLength: 1
          description: One for each compute element, such as condor://ce01.example.org:9619.
        flavour:
          type: string
          description: Such as ARC-CE or HTCondor-CE.
        version:
          type: string
          description: Of the compute element, such as 6.20.
        shares:
          type: array
          items:
            type: string
            minLength: 1
          description: The names of the shares that it reaches. With none, it reaches
            them all.
        own_keys:
          type: object
          additionalProperties: {}
          description: 'Published beside the standard keys, as a JSON object: {"gpu_model":
            "A100"}.'
      required:
      - name
    NestedShare:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          description: Its key in the document.
        type:
          type: string
          description: Most often queue.
        max_walltime_minutes:
          type: number
          format: double
          nullable: true
          title: Wall time (minutes)
          description: The longest wall-clock time of a single-core job, in minutes.
        max_cputime_minutes:
          type: number
          format: double
          nullable: true
          title: CPU time (minutes)
          description: The most CPU time for a single-core job, in minutes.
        max_main_memory_gb:
          type: number
          format: double
          nullable: true
          title: Memory (GB)
          description: The most physical memory per processor, in GB.
        assigned_vos:
          type: array
          items:
            type: string
          description: The VOs that may use it. With none, the resource's may.
        own_keys:
          type: object
          additionalProperties: {}
          description: 'Published beside the standard keys, as a JSON object: {"gpu_model":
            "A100"}.'
      required:
      - id
      - name
    NestedShareRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        name:
          type: string
          minLength: 1
          description: Its key in the document.
        type:
          type: string
          description: Most often queue.
        max_walltime_minutes:
          type: number
          format: double
          nullable: true
          title: Wall time (minutes)
          description: The longest wall-clock time of a single-core job, in minutes.
        max_cputime_minutes:
          type: number
          format: double
          nullable: true
          title: CPU time (minutes)
          description: The most CPU time for a single-core job, in minutes.
        max_main_memory_gb:
          type: number
          format: double
          nullable: true
          title: Memory (GB)
          description: The most physical memory per processor, in GB.
        assigned_vos:
          type: array
          items:
            type: string
            minLength: 1
          description: The VOs that may use it. With none, the resource's may.
        own_keys:
          type: object
          additionalProperties: {}
          description: 'Published beside the standard keys, as a JSON object: {"gpu_model":
            "A100"}.'
      required:
      - name
    NewShipper:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        source:
          type: integer
        host:
          type: string
          description: The host that has the logs, such as ce01.example.org.
          pattern: ^[A-Za-z0-9][A-Za-z0-9.-]*$
          maxLength: 253
        paths:
          type: string
          title: Paths on that host
          description: 'One a line: a file, a folder, a pattern such as /var/lib/condor/spool/history*,
            or the word sacct for Slurm. They are written into the lines that install
            the shipper.'
          maxLength: 10000
        created_at:
          type: string
          format: date-time
          readOnly: true
          title: Added
        last_report_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
          title: Last reported
          description: When a run last came to its end.
        last_error:
          type: string
          readOnly: true
          description: What the last run could not send.
        is_out_of_date:
          type: boolean
          readOnly: true
          description: The host last ran another shipper than the portal now hands
            out.
        install:
          type: string
          readOnly: true
          description: The lines to run on the host. They hold its token.
      required:
      - created_at
      - host
      - id
      - install
      - is_out_of_date
      - last_error
      - last_report_at
      - paths
      - source
    NewShipperRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        source:
          type: integer
        host:
          type: string
          minLength: 1
          description: The host that has the logs, such as ce01.example.org.
          pattern: ^[A-Za-z0-9][A-Za-z0-9.-]*$
          maxLength: 253
        paths:
          type: string
          minLength: 1
          title: Paths on that host
          description: 'One a line: a file, a folder, a pattern such as /var/lib/condor/spool/history*,
            or the word sacct for Slurm. They are written into the lines that install
            the shipper.'
          maxLength: 10000
      required:
      - host
      - paths
      - source
    NoSourceOptionsRequest:
      type: object
      properties:
        dry_run:
          type: boolean
          default: false
          description: Only say what would happen.
        month:
          type: string
          minLength: 1
          description: YYYY-MM, or else all.
          pattern: ^[12][0-9]{3}-(0[1-9]|1[0-2])$
        site:
          type: integer
      required:
      - site
    OptionsRequest:
      type: object
      properties:
        dry_run:
          type: boolean
          default: false
          description: Only say what would happen.
    OriginEnum:
      enum:
      - plan
      - hand
      - adopted
      type: string
      description: |-
        * `plan` - booted for a job
        * `hand` - booted by hand
        * `adopted` - adopted
    OutboxMessage:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        publication:
          type: integer
        name:
          type: string
          description: In the outbox, and APEL's empaid for it.
          maxLength: 32
        kind:
          $ref: '#/components/schemas/KindEnum'
        records:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        sent_at:
          type: string
          format: date-time
          nullable: true
          title: Sent
          description: When the broker took it, or when it was found to have gone.
        broker_id:
          type: string
          description: Empty if another sender, such as SSM, took it.
          maxLength: 100
        error:
          type: string
          description: Why the last attempt to send it failed.
        outage:
          type: boolean
          description: The error stopped all sending, and is no fault of this message.
      required:
      - id
      - kind
      - name
      - publication
      - records
    PaginatedAccessPointList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/AccessPoint'
    PaginatedAccountList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Account'
    PaginatedAliasList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Alias'
    PaginatedAvailableResourceList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/AvailableResource'
    PaginatedBenchmarkList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Benchmark'
    PaginatedBrokerList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Broker'
    PaginatedCeRecordList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/CeRecord'
    PaginatedChangeList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Change'
    PaginatedCloudGroupList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/CloudGroup'
    PaginatedCloudLinkList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/CloudLink'
    PaginatedCloudList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Cloud'
    PaginatedCloudUsageList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/CloudUsage'
    PaginatedCollectedSiteList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/CollectedSite'
    PaginatedComparisonList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Comparison'
    PaginatedCrrPublicationList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/CrrPublication'
    PaginatedDailyUsageList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/DailyUsage'
    PaginatedFederationList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Federation'
    PaginatedFederationPledgeList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/FederationPledge'
    PaginatedFindingList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Finding'
    PaginatedFlavorList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Flavor'
    PaginatedForgettingList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Forgetting'
    PaginatedIdentityList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Identity'
    PaginatedIdleJobGroupList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/IdleJobGroup'
    PaginatedIdleVmList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/IdleVm'
    PaginatedJobList:
      type: object
      required:
      - results
      properties:
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cD00ODY%3D"
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?cursor=cj0xJnA9NDg3
        results:
          type: array
          items:
            $ref: '#/components/schemas/Job'
    PaginatedJobRowList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/JobRow'
    PaginatedLogFileList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/LogFile'
    PaginatedLogSourceList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/LogSource'
    PaginatedMappingRuleList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/MappingRule'
    PaginatedMembershipList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Membership'
    PaginatedMetadataCollationList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/MetadataCollation'
    PaginatedMetadataFileList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/MetadataFile'
    PaginatedMissingFlavorList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/MissingFlavor'
    PaginatedMonthList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Month'
    PaginatedOutboxMessageList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/OutboxMessage'
    PaginatedPledgeList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Pledge'
    PaginatedPollList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Poll'
    PaginatedPublicationList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Publication'
    PaginatedPublishingSettingsList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/PublishingSettings'
    PaginatedRejectedRecordList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/RejectedRecord'
    PaginatedReportedSummaryList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/ReportedSummary'
    PaginatedResourceContentionList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/ResourceContention'
    PaginatedResourceList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Resource'
    PaginatedResourceShortfallList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/ResourceShortfall'
    PaginatedRetentionList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Retention'
    PaginatedRevisionList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Revision'
    PaginatedRoleList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Role'
    PaginatedScheduleList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Schedule'
    PaginatedShareList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Share'
    PaginatedShipperList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Shipper'
    PaginatedSiteList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Site'
    PaginatedSourceLinkList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/SourceLink'
    PaginatedSubmitHostSettingsList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/SubmitHostSettings'
    PaginatedSummaryList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Summary'
    PaginatedTaskRunList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/TaskRun'
    PaginatedTokenList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Token'
    PaginatedUsageList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/Usage'
    PaginatedUserList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/User'
    PaginatedVMHoursList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/VMHours'
    PaginatedVMLifeList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/VMLife'
    PaginatedVMList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/VM'
    PaginatedVOList:
      type: object
      required:
      - count
      - results
      properties:
        count:
          type: integer
          example: 123
        next:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=4
        previous:
          type: string
          nullable: true
          format: uri
          example: http://api.example.org/accounts/?page=2
        results:
          type: array
          items:
            $ref: '#/components/schemas/VO'
    PatchedAccessPointRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        resource:
          type: integer
        resource_version:
          type: integer
          minimum: 1
          description: The version of the resource that you read. If it has changed
            since, the reply is 409. A PUT needs it, and so does a PATCH that replaces
            shares or access points.
        position:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Lower numbers come first in the document. Leave empty for last.
        name:
          type: string
          minLength: 1
          description: Its key in the document.
        endpoint_urls:
          type: array
          items:
            type: string
            minLength: 1
          description: One for each compute element, such as condor://ce01.example.org:9619.
        flavour:
          type: string
          description: Such as ARC-CE or HTCondor-CE.
        version:
          type: string
          description: Of the compute element, such as 6.20.
        shares:
          type: array
          items:
            type: string
            minLength: 1
          description: The names of the shares that it reaches. With none, it reaches
            them all.
        own_keys:
          type: object
          additionalProperties: {}
          description: 'Published beside the standard keys, as a JSON object: {"gpu_model":
            "A100"}.'
    PatchedAliasRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        group:
          type: integer
        name:
          type: string
          minLength: 1
          description: Matched exactly. Jobs polled from HTCondor give it in lower
            case.
          maxLength: 255
        clouds:
          type: array
          items:
            type: integer
          description: Clouds of the same group.
    PatchedBenchmarkRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        site:
          type: integer
        submit_host:
          type: string
          description: A CE's host name, a whole ceID, or local-batch. Empty for any
            submit host.
          maxLength: 255
        nodes:
          type: string
          description: Such as gen3-* or gen3-[001-040],gpu[1-4], with no domain.
            Empty for any node.
          maxLength: 1000
        queue:
          type: string
          description: A queue or partition, as the batch system spells it. Empty
            for any queue.
          maxLength: 255
        type:
          $ref: '#/components/schemas/BenchmarkTypeEnum'
        level:
          type: number
          format: double
          maximum: 1000000
          minimum: 0.001
          exclusiveMaximum: true
          nullable: true
          description: For one core. Empty means the host factor that the log gives
            for each job.
        scale_by_host_factor:
          type: boolean
          description: Multiply the level by the job's host factor, where it has one.
        scale_by_htcondor_factor:
          type: boolean
          title: Scale by HTCondor's factor
          description: The same, for HTCondor's jobs only, as APEL's own client does.
            By default, a new benchmark does this unless it names nodes.
        valid_from:
          type: string
          format: date
          nullable: true
          description: The first UTC day; empty for always. Of two benchmarks, the
            later start wins.
        valid_until:
          type: string
          format: date
          nullable: true
          description: The last UTC day; empty for no end.
    PatchedBrokerRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        host:
          type: string
          minLength: 1
          description: msg.argo.grnet.gr for production, msg-devel.argo.grnet.gr for
            tests.
          pattern: ^[A-Za-z0-9-]{1,63}(\.[A-Za-z0-9-]{1,63})*$
          maxLength: 253
        enabled:
          type: boolean
          description: Whatever waits in the outbox is then sent within minutes.
        port:
          type: integer
          maximum: 65535
          minimum: 1
        login_port:
          type: integer
          maximum: 65535
          minimum: 1
          description: Where the certificate is exchanged for a token.
        project:
          type: string
          minLength: 1
          pattern: ^[\w-]+$
          maxLength: 100
        topic:
          type: string
          minLength: 1
          pattern: ^[\w-]+$
          maxLength: 100
        certificate:
          type: string
          minLength: 1
          description: The text of hostcert.pem. Its DN must be a gLite-APEL endpoint's
            in GOCDB.
          maxLength: 65536
        private_key:
          type: string
          writeOnly: true
          description: The text of hostkey.pem, with no passphrase.
          maxLength: 65536
        token:
          type: string
          writeOnly: true
          description: Only if you were given one. Otherwise the certificate logs
            in.
          maxLength: 65536
        ca_certificates:
          type: string
          description: PEM text of the CAs that may vouch for the broker. Empty means
            the public CAs.
          maxLength: 1000000
    PatchedCloudGroupRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        default_flavor:
          type: string
          description: A flavor's name. Jobs that name none get only this one.
          maxLength: 255
        default_image:
          type: string
          description: The image that VMs boot from, by name or ID.
          maxLength: 255
        default_keep_alive:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Seconds that an idle VM is kept after its last job.
        default_keyname:
          type: string
          title: Default key pair
          description: The SSH key pair that may log in as root.
          maxLength: 255
        default_network:
          type: string
          description: The network that VMs join, by name or ID. On EC2, a subnet.
          maxLength: 255
        default_security_groups:
          type: string
          description: Separated by commas.
          maxLength: 2000
        name:
          type: string
          minLength: 1
          description: As jobs give it in their requirements, and as its VMs' names
            begin.
          maxLength: 255
        is_polled:
          type: boolean
          title: Poll HTCondor
          description: Off for a group whose jobs come from a snapshot. An import
            turns it off.
        is_scheduled:
          type: boolean
          title: Boot and delete VMs
          description: The portal carries out this group's plan itself. It drains
            and deletes only VMs that it has booted, or that an operator has adopted.
        htcondor_fqdn:
          type: string
          title: HTCondor host
          description: The central manager, which VMs join.
          maxLength: 255
        htcondor_container_hostname:
          type: string
          title: HTCondor container host
          description: The name to poll instead, when HTCondor runs in a container.
          maxLength: 255
        htcondor_token:
          type: string
          writeOnly: true
          description: The portal's own IDTOKEN. Polls need READ access, and draining
            VMs needs ADMINISTRATOR too.
          maxLength: 65536
        submitters:
          type: string
          description: The members' accounts, separated by commas. With no submitter
            at all, any job counts.
          maxLength: 2000
        htcondor_other_submitters:
          type: string
          title: Other submitters
          description: Other accounts whose jobs count, separated by commas. ALL means
            anyone.
          maxLength: 2000
        worker_token:
          type: string
          writeOnly: true
          description: The IDTOKEN with which VMs join the pool. Jobs can read it,
            so allow it no more than READ, ADVERTISE_MASTER and ADVERTISE_STARTD.
          maxLength: 65536
        worker_cert:
          type: string
          writeOnly: true
          description: In PEM form, if VMs need one to join HTCondor.
          maxLength: 65536
        worker_key:
          type: string
          writeOnly: true
          description: That certificate's key, in PEM form.
          maxLength: 65536
    PatchedCloudLinkRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        resource:
          type: integer
        group:
          type: integer
          title: Cloud group
          description: The resource's logical CPUs are compared with this group's
            ceilings.
    PatchedCloudRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        default_flavor:
          type: string
          description: A flavor's name. Jobs that name none get only this one.
          maxLength: 255
        default_image:
          type: string
          description: The image that VMs boot from, by name or ID.
          maxLength: 255
        default_keep_alive:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Seconds that an idle VM is kept after its last job.
        default_keyname:
          type: string
          title: Default key pair
          description: The SSH key pair that may log in as root.
          maxLength: 255
        default_network:
          type: string
          description: The network that VMs join, by name or ID. On EC2, a subnet.
          maxLength: 255
        default_security_groups:
          type: string
          description: Separated by commas.
          maxLength: 2000
        name:
          type: string
          minLength: 1
          description: Unique in its group.
          maxLength: 255
        enabled:
          type: boolean
          description: A disabled cloud offers no flavors. Its VMs still count.
        priority:
          type: integer
          maximum: 2147483647
          minimum: -2147483648
          description: Clouds with lower numbers are tried first.
        is_polled:
          type: boolean
          title: Poll this cloud
          description: Off for a cloud whose quotas and flavors are imported or typed
            in, and never go stale. An import turns it off.
        cloud_type:
          type: string
          minLength: 1
          title: Type
          description: openstack, amazon, or simulated for trying the scheduler out.
          maxLength: 255
        authurl:
          type: string
          title: Address
          description: Keystone's URL, or an EC2 endpoint. To change it, enter the
            secret again.
          maxLength: 2000
        region:
          type: string
          maxLength: 255
        project:
          type: string
          description: Clouds with one host, port, region and project share its quota.
          maxLength: 255
        project_id:
          type: string
          description: If set, logins use it instead of the project's name.
          maxLength: 255
        project_domain_name:
          type: string
          maxLength: 255
        project_domain_id:
          type: string
          maxLength: 255
        username:
          type: string
          description: On EC2, the access key's ID.
          maxLength: 255
        user_id:
          type: string
          description: If set, logins use it instead of the user's name.
          maxLength: 255
        user_domain_name:
          type: string
          maxLength: 255
        user_domain_id:
          type: string
          maxLength: 255
        password:
          type: string
          writeOnly: true
          description: On EC2, the secret access key.
          maxLength: 65536
        application_credential_id:
          type: string
          description: OpenStack's alternative to a user name and password.
          maxLength: 255
        application_credential_name:
          type: string
          description: Instead of its ID. It needs the user's name or ID too.
          maxLength: 255
        application_credential_secret:
          type: string
          writeOnly: true
          maxLength: 65536
        interface:
          description: |-
            Which endpoints of OpenStack's catalogue to use. Empty is public.

            * `public` - public
            * `internal` - internal
            * `admin` - admin
          oneOf:
          - $ref: '#/components/schemas/InterfaceEnum'
          - $ref: '#/components/schemas/BlankEnum'
        cacertificate:
          type: string
          title: CA bundle
          description: The path of the CA bundle that the cloud's certificate is checked
            with.
          maxLength: 2000
        cores_ctl:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Cores control
          description: The most cores for this group's own VMs. 0 closes the cloud;
            empty is no limit.
        ram_ctl:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: RAM control
          description: The most RAM, in MB, for this group's own VMs. Empty is no
            limit.
        cores_softmax:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Soft maximum
          description: The most cores for the whole project, foreign VMs included.
            Empty is no limit.
        quota_cores:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Cores quota
          description: The project's. Empty is no limit.
        quota_ram:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: RAM quota
          description: The project's, in MB. Empty is no limit.
        quota_instances:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Instance quota
          description: The project's. Empty is no limit.
        override_cores:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Cores override
          description: Counts in place of the cores quota.
        override_ram:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: RAM override
          description: Counts in place of the RAM quota. In MB.
        override_instances:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          title: Instance override
          description: Counts in place of the instance quota.
        vm_boot_volume:
          type: string
          title: Boot volume
          description: 'Such as {"GBs": 20, "GBs_per_core": 5}. Empty boots from local
            disk.'
          maxLength: 255
        spot_price:
          type: number
          format: double
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: The highest bid, per hour. Empty starts VMs on demand.
        excluded_flavors:
          type: array
          items:
            type: string
            minLength: 1
          description: Flavors that are never started here.
        excluded_metadata:
          type: array
          items:
            type: string
            minLength: 1
          description: The group's metadata files that VMs here do without.
        group:
          type: integer
    PatchedCollectedSiteRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        federation:
          type: integer
        name:
          type: string
          minLength: 1
          description: As its CRR file and its portal say.
          pattern: ^[A-Za-z0-9][A-Za-z0-9._+-]*$
          maxLength: 100
        joined:
          type: string
          format: date
          nullable: true
          description: Its work counts for the federation from this month on. Empty
            for always.
        crr_url:
          type: string
          minLength: 1
          description: On a host that PORTAL_CRR_IMPORT_HOSTS allows.
          maxLength: 2000
        portal_url:
          type: string
          title: Portal's address
          description: Of the Site Portal that has its usage, such as https://portal.example.org.
            Without one, none of its work is counted.
          maxLength: 2000
        token:
          type: string
          writeOnly: true
          description: A read-only API token of a viewer at that portal.
          maxLength: 65536
    PatchedFederationPledgeRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        federation:
          type: integer
        vo:
          type: integer
        year:
          type: integer
          maximum: 2200
          minimum: 2000
          description: The calendar year in which the pledge begins.
        first_month:
          allOf:
          - $ref: '#/components/schemas/FirstMonthEnum'
          description: |-
            The pledge lasts twelve months from this one.

            * `4` - April, as in WLCG
            * `1` - January
            * `2` - February
            * `3` - March
            * `5` - May
            * `6` - June
            * `7` - July
            * `8` - August
            * `9` - September
            * `10` - October
            * `11` - November
            * `12` - December
          minimum: 0
          maximum: 9223372036854775807
        power:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: 'Kept up all year, in the benchmark below: 100 cores of 12
            each are 1200.'
        benchmark_type:
          allOf:
          - $ref: '#/components/schemas/PledgeBenchmarkTypeEnum'
          title: Benchmark
    PatchedFederationRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        name:
          type: string
          minLength: 1
          description: As in CRIC, such as DE-DESY-T2.
          pattern: ^[A-Za-z0-9][A-Za-z0-9._+-]*$
          maxLength: 100
        description:
          type: string
          maxLength: 200
        is_public:
          type: boolean
          title: Public
          description: Anyone may download all its sites' resources, as /federations/NAME.json.
    PatchedFindingRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        silence_reason:
          type: string
          title: Reason to silence it
          description: With a reason, it leaves the dashboard and the alerts. Empty
            it to undo that.
          maxLength: 500
    PatchedFlavorRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        cloud:
          type: integer
        name:
          type: string
          minLength: 1
          description: Unique on its cloud.
          maxLength: 255
        flavor_id:
          type: string
          minLength: 1
          description: The cloud's own.
          maxLength: 255
        cores:
          type: integer
          maximum: 2147483647
          minimum: 1
        ram:
          type: integer
          maximum: 2147483647
          minimum: 1
          description: In MB.
        disk:
          type: integer
          maximum: 2147483647
          minimum: 0
          description: In GB. 0 boots from a volume, which suits any request for disk.
        swap:
          type: integer
          maximum: 2147483647
          minimum: 0
          description: In GB.
    PatchedLogSourceRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        site:
          type: integer
        name:
          type: string
          minLength: 1
          maxLength: 100
        format:
          allOf:
          - $ref: '#/components/schemas/LogFormatEnum'
          description: |-
            Of the batch logs. CE logs are recognised by their content.

            * `htcondor` - HTCondor
            * `arc` - ARC
            * `arc-ce` - ARC, for CE records only
            * `slurm` - Slurm
            * `lsf` - LSF
            * `pbs` - PBS or Torque
            * `sge` - Grid Engine
            * `records` - Job records
        paths:
          type: string
          description: 'One a line: a file, a folder, or a pattern such as /var/log/lsf/lsb.acct*.
            Leave it empty if the logs are on another host.'
          maxLength: 10000
        time_zone:
          type: string
          minLength: 1
          description: 'Of times that the batch log gives with no zone, as Slurm does:
            Europe/Zurich.'
          maxLength: 64
        cluster:
          description: Needed only if the site has several batch systems that count
            job ids apart. Give a batch log's source and those of its CEs the same
            one.
          oneOf:
          - type: string
            pattern: ^[-a-zA-Z0-9_]+$
            maxLength: 40
          - type: string
            maxLength: 0
        submit_host:
          description: What APEL calls the CE of the grid jobs in HTCondor's history.
            If it is empty, each job's own host gives HOST:9619/HOST-condor. It applies
            to jobs read from then on.
          oneOf:
          - type: string
            pattern: ^[!-~]+$
            maxLength: 255
          - type: string
            maxLength: 0
        is_virtual:
          type: boolean
          title: Virtual
          description: The jobs run on virtual machines.
        enabled:
          type: boolean
          description: Read on a schedule, and expected to give jobs.
    PatchedMappingRuleRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        site:
          type: integer
        priority:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Of the rules that match a job, the lowest number wins.
        field:
          allOf:
          - $ref: '#/components/schemas/FieldEnum'
          title: Match on
        pattern:
          type: string
          minLength: 1
          description: The whole value, in the same letter case. * is any text and
            ? any character.
          maxLength: 255
        fqan:
          type: string
          minLength: 1
          description: Such as /atlas/Role=pilot. The VO, group and role come from
            it.
          pattern: ^/[\w.-]+(/[\w.=-]+)*$
          maxLength: 255
    PatchedMembershipRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        federation:
          type: integer
        site:
          type: integer
        joined:
          type: string
          format: date
          nullable: true
          description: Its work counts for the federation from this month on. Empty
            for always.
    PatchedMetadataFileRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        group:
          type: integer
        cloud:
          type: integer
          nullable: true
          description: Empty for all of the group's clouds.
        name:
          type: string
          minLength: 1
          description: Such as cvmfs.yaml. A name that holds .j2 makes it a Jinja2
            template.
          maxLength: 255
        enabled:
          type: boolean
        priority:
          type: integer
          maximum: 2147483647
          minimum: -2147483648
          description: Files with lower numbers come first.
        mime_type:
          type: string
          minLength: 1
          description: Such as cloud-config or ucernvm-config.
          maxLength: 255
        content:
          type: string
          description: Viewers can read it, so keep secrets out.
          maxLength: 1000000
    PatchedPledgeRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        site:
          type: integer
        vo:
          type: integer
        year:
          type: integer
          maximum: 2200
          minimum: 2000
          description: The calendar year in which the pledge begins.
        first_month:
          allOf:
          - $ref: '#/components/schemas/FirstMonthEnum'
          description: |-
            The pledge lasts twelve months from this one.

            * `4` - April, as in WLCG
            * `1` - January
            * `2` - February
            * `3` - March
            * `5` - May
            * `6` - June
            * `7` - July
            * `8` - August
            * `9` - September
            * `10` - October
            * `11` - November
            * `12` - December
          minimum: 0
          maximum: 9223372036854775807
        power:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: 'Kept up all year, in the benchmark below: 100 cores of 12
            each are 1200.'
        benchmark_type:
          allOf:
          - $ref: '#/components/schemas/PledgeBenchmarkTypeEnum'
          title: Benchmark
    PatchedPublishingSettingsRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        site:
          type: integer
        enabled:
          type: boolean
          description: Untick to write no more of this site's messages to the outbox.
        first_month:
          type: string
          format: date
          nullable: true
          description: Earlier months are never published. Set it if APEL already
            has them from another client, or if the logs here start part way through
            a month.
        message_format:
          allOf:
          - $ref: '#/components/schemas/MessageFormatEnum'
          description: |-
            Choose summaries if you can: APEL cannot correct job records without a ticket. A month keeps the format that it was first published in.

            * `normalised-v0.4` - Normalised summaries, v0.4
            * `normalised-v0.3` - Normalised summaries, v0.3
            * `summaries-v0.4` - Summaries, v0.4
            * `summaries-v0.2` - Summaries, v0.2
            * `jobs-v0.4` - Job records, v0.4
            * `jobs-v0.3` - Job records, v0.3
            * `jobs-car` - Job records, CAR XML
        send_local_jobs:
          type: boolean
          description: Also send the jobs that no CE record matches.
        grace_hours:
          type: integer
          maximum: 744
          minimum: 0
          title: Grace period
          description: Hours from its end that a local job waits for a late CE record.
        include_vos:
          type: string
          title: Only these VOs
          description: Separated by commas. Leave empty to send all.
          maxLength: 2000
        exclude_vos:
          type: string
          title: Not these VOs
          description: Separated by commas. Has no effect while the list above has
            a VO.
          maxLength: 2000
        withhold_dns:
          type: boolean
          description: Send "withheld" in place of each user's name.
    PatchedResourceRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        site:
          type: integer
        version:
          type: integer
          minimum: 1
          description: The version of the resource that you read. If it has changed
            since, the reply is 409. A PUT needs it, and so does a PATCH that replaces
            shares or access points.
        is_draft:
          type: boolean
          title: Draft
          description: A draft is not published.
        position:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Lower numbers come first in the document. Leave empty for last.
        name:
          type: string
          minLength: 1
          description: Its key in the document.
        type:
          type: string
          description: How it is managed, such as batch or vacuum.
        jobmanager:
          type: string
          title: Job manager
          description: The batch system, such as condor, lsf or slurm.
        jobmanager_version:
          type: string
          title: Job manager version
          description: Such as 24.0.3.
        coprocessor:
          type: string
          description: GPU if the nodes have any; else empty.
        status:
          description: |-
            How mature the service is.

            * `development` - development
            * `pre-production` - pre-production
            * `testing` - testing
            * `production` - production
          oneOf:
          - $ref: '#/components/schemas/ResourceStatusEnum'
          - $ref: '#/components/schemas/BlankEnum'
        number_logical_cpus:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          nullable: true
          title: Logical CPUs
          description: Hardware threads, over all nodes.
        capacity_hs06:
          type: number
          format: double
          nullable: true
          title: Capacity (HS06)
          description: HEP-SPEC06, over all nodes.
        os:
          type: string
          title: Operating system
          description: Of the worker nodes, such as AlmaLinux9.4.
        default_walltime_minutes:
          type: number
          format: double
          nullable: true
          title: Wall time (minutes)
          description: A job's default limit on wall-clock time, in minutes.
        default_cputime_minutes:
          type: number
          format: double
          nullable: true
          title: CPU time (minutes)
          description: A job's default limit on CPU time, in minutes.
        memory_gb:
          type: number
          format: double
          nullable: true
          title: Memory (GB)
          description: Default memory per processor, in GB.
        assigned_vos:
          type: array
          items:
            type: string
            minLength: 1
          description: The VOs that may use it, such as atlas, cms.
        comment:
          type: string
          description: Free text, which is published too.
        own_keys:
          type: object
          additionalProperties: {}
          description: 'Published beside the standard keys, as a JSON object: {"gpu_model":
            "A100"}.'
        shares:
          type: array
          items:
            $ref: '#/components/schemas/NestedShareRequest'
          description: All of them, in order. They are matched to the stored ones
            by name.
        access_points:
          type: array
          items:
            $ref: '#/components/schemas/NestedAccessPointRequest'
          description: All of them, in order. They are matched to the stored ones
            by name.
    PatchedRetentionRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        site:
          type: integer
        months:
          type: integer
          maximum: 600
          minimum: 1
          description: Whole months kept before the current one. Older jobs are removed
            for good, and their summaries are frozen.
    PatchedScheduleRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        enabled:
          type: boolean
        interval_seconds:
          type: integer
          maximum: 31622400
          minimum: 5
          title: Interval
          description: 'Seconds between runs: 3600 is hourly, 86400 daily.'
        next_run_at:
          type: string
          format: date-time
          title: Next run
          description: UTC. Later runs keep to this time of day.
    PatchedShareRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        resource:
          type: integer
        resource_version:
          type: integer
          minimum: 1
          description: The version of the resource that you read. If it has changed
            since, the reply is 409. A PUT needs it, and so does a PATCH that replaces
            shares or access points.
        position:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Lower numbers come first in the document. Leave empty for last.
        name:
          type: string
          minLength: 1
          description: Its key in the document.
        type:
          type: string
          description: Most often queue.
        max_walltime_minutes:
          type: number
          format: double
          nullable: true
          title: Wall time (minutes)
          description: The longest wall-clock time of a single-core job, in minutes.
        max_cputime_minutes:
          type: number
          format: double
          nullable: true
          title: CPU time (minutes)
          description: The most CPU time for a single-core job, in minutes.
        max_main_memory_gb:
          type: number
          format: double
          nullable: true
          title: Memory (GB)
          description: The most physical memory per processor, in GB.
        assigned_vos:
          type: array
          items:
            type: string
            minLength: 1
          description: The VOs that may use it. With none, the resource's may.
        own_keys:
          type: object
          additionalProperties: {}
          description: 'Published beside the standard keys, as a JSON object: {"gpu_model":
            "A100"}.'
    PatchedShipperRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        source:
          type: integer
        host:
          type: string
          minLength: 1
          description: The host that has the logs, such as ce01.example.org.
          pattern: ^[A-Za-z0-9][A-Za-z0-9.-]*$
          maxLength: 253
        paths:
          type: string
          minLength: 1
          title: Paths on that host
          description: 'One a line: a file, a folder, a pattern such as /var/lib/condor/spool/history*,
            or the word sacct for Slurm. They are written into the lines that install
            the shipper.'
          maxLength: 10000
    PatchedSiteRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        name:
          type: string
          minLength: 1
          description: As in GOCDB. It names the CRR download and every APEL record.
          pattern: ^[A-Za-z0-9][A-Za-z0-9._+-]*$
          maxLength: 100
        description:
          type: string
          maxLength: 200
        is_default:
          type: boolean
          title: Default
          description: Served as /crr.json when there are several sites.
        log_folder:
          description: 'Limited users may read logs only in the subfolder of this
            name. A new site gets its own name. Empty: they may only upload logs.'
          oneOf:
          - type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._+-]*$
            maxLength: 100
          - type: string
            maxLength: 0
    PatchedSourceLinkRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        source:
          type: integer
          title: Log source
        resource:
          type: integer
          description: Its jobs are compared with this resource alone, and not with
            all the site's.
    PatchedSubmitHostSettingsRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        site:
          type: integer
        submit_host:
          type: string
          minLength: 1
          description: A CE's host name, or local-batch. A whole ceID is cut down
            to its host name.
          maxLength: 255
        first_month:
          type: string
          format: date
          nullable: true
          description: Takes the place of the site's first month. Whatever the portal
            has published of this CE's earlier months is withdrawn.
        held_back:
          type: boolean
          description: Publish none of this CE's jobs, and withdraw those that the
            portal has published.
    PatchedUserRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        username:
          type: string
          minLength: 1
          description: Required. 150 characters or fewer. Letters, digits and @/./+/-/_
            only.
          pattern: ^[\w.@+-]+$
          maxLength: 150
        first_name:
          type: string
          maxLength: 150
        last_name:
          type: string
          maxLength: 150
        email:
          title: Email address
          oneOf:
          - type: string
            format: email
            maxLength: 254
          - type: string
            maxLength: 0
        is_active:
          type: boolean
          title: Active
          description: Designates whether this user should be treated as active. Unselect
            this instead of deleting accounts.
        is_staff:
          type: boolean
          title: May use the admin
          description: Turn off for a program that uses the API.
        is_limited:
          type: boolean
          title: Limited
          description: A limited user sees only the sites and cloud groups given to
            them.
        roles:
          type: array
          items:
            type: string
            minLength: 1
        sites:
          type: array
          items:
            type: integer
        cloud_groups:
          type: array
          items:
            type: integer
    PatchedVORequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        name:
          type: string
          minLength: 1
          description: Matched without regard to case.
          maxLength: 255
        description:
          type: string
          maxLength: 200
    PieceReceipt:
      type: object
      properties:
        offset:
          type: integer
          nullable: true
          description: Up to which a log is committed.
        next_offset:
          type: integer
          nullable: true
          description: From where to send it next, unless all of it has been seen.
        log:
          type: object
          additionalProperties: {}
          nullable: true
          description: What the log is now known by.
        added:
          type: integer
        ce_records:
          type: integer
        rejected:
          type: integer
      required:
      - added
      - ce_records
      - log
      - next_offset
      - offset
      - rejected
    PlanLine:
      type: object
      description: Boot `count` VMs of a flavor, or retire the one VM `vmid`.
      properties:
        action:
          $ref: '#/components/schemas/ActionEnum'
        group_name:
          type: string
        cloud_name:
          type: string
        flavor:
          type: string
          nullable: true
        count:
          type: integer
        vmid:
          type: string
          nullable: true
        hostname:
          type: string
          nullable: true
        target_alias:
          type: string
          nullable: true
        image:
          type: string
          nullable: true
        network:
          type: string
          nullable: true
        keep_alive:
          type: integer
          nullable: true
        user_data:
          type: string
          nullable: true
        reason:
          type: string
      required:
      - action
      - cloud_name
      - count
      - flavor
      - group_name
      - hostname
      - image
      - keep_alive
      - network
      - reason
      - target_alias
      - user_data
      - vmid
    Pledge:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        vo:
          type: integer
        year:
          type: integer
          maximum: 2200
          minimum: 2000
          description: The calendar year in which the pledge begins.
        first_month:
          allOf:
          - $ref: '#/components/schemas/FirstMonthEnum'
          description: |-
            The pledge lasts twelve months from this one.

            * `4` - April, as in WLCG
            * `1` - January
            * `2` - February
            * `3` - March
            * `5` - May
            * `6` - June
            * `7` - July
            * `8` - August
            * `9` - September
            * `10` - October
            * `11` - November
            * `12` - December
          minimum: 0
          maximum: 9223372036854775807
        power:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: 'Kept up all year, in the benchmark below: 100 cores of 12
            each are 1200.'
        benchmark_type:
          allOf:
          - $ref: '#/components/schemas/PledgeBenchmarkTypeEnum'
          title: Benchmark
      required:
      - id
      - power
      - site
      - vo
      - year
    PledgeBenchmarkTypeEnum:
      enum:
      - HEPscore23
      - HEPSPEC
      type: string
      description: |-
        * `HEPscore23` - HEPscore23
        * `HEPSPEC` - HS06
    PledgeReport:
      type: object
      properties:
        name:
          type: string
          description: The site's or federation's.
        year:
          type: integer
        note:
          type: string
          default: A job's work is the product of its wall time, its cores and their
            benchmark, and counts in the UTC month in which it ends. HEPscore23 counts
            1:1 with HS06, as WLCG counts it.
        warnings:
          type: array
          items:
            type: string
        rows:
          type: array
          items:
            $ref: '#/components/schemas/PledgeRow'
      required:
      - name
      - rows
      - warnings
      - year
    PledgeRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        site:
          type: integer
        vo:
          type: integer
        year:
          type: integer
          maximum: 2200
          minimum: 2000
          description: The calendar year in which the pledge begins.
        first_month:
          allOf:
          - $ref: '#/components/schemas/FirstMonthEnum'
          description: |-
            The pledge lasts twelve months from this one.

            * `4` - April, as in WLCG
            * `1` - January
            * `2` - February
            * `3` - March
            * `5` - May
            * `6` - June
            * `7` - July
            * `8` - August
            * `9` - September
            * `10` - October
            * `11` - November
            * `12` - December
          minimum: 0
          maximum: 9223372036854775807
        power:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: 'Kept up all year, in the benchmark below: 100 cores of 12
            each are 1200.'
        benchmark_type:
          allOf:
          - $ref: '#/components/schemas/PledgeBenchmarkTypeEnum'
          title: Benchmark
      required:
      - power
      - site
      - vo
      - year
    PledgeRow:
      type: object
      properties:
        month:
          type: string
          description: YYYY-MM, in UTC.
        vo:
          type: string
        pledged_hours:
          type: number
          format: double
          description: The power times the hours that have passed.
        delivered_hours:
          type: number
          format: double
          description: The work that APEL gets.
        unsent_hours:
          type: number
          format: double
          description: The work that APEL will not get.
        percent:
          type: number
          format: double
          nullable: true
          description: Null for a VO with no pledge.
        reported_hours:
          type: number
          format: double
          description: The part from reported summaries.
        jobs_without_benchmark:
          type: integer
        unsent_reasons:
          type: string
      required:
      - delivered_hours
      - jobs_without_benchmark
      - month
      - percent
      - pledged_hours
      - reported_hours
      - unsent_hours
      - unsent_reasons
      - vo
    Poll:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
        state:
          type: string
          description: waiting, good, partly read, stale or failing.
        set_aside:
          type: array
          items:
            type: string
        started_at:
          type: string
          format: date-time
          title: Last try
        succeeded_at:
          type: string
          format: date-time
          nullable: true
          title: Last success
          description: When the poll began that the stored data is from.
        due_at:
          type: string
          format: date-time
          title: Next try
        failures:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Since the last success.
        error:
          type: string
          description: Why the last try failed.
        catalogue:
          readOnly: true
          description: The names of images, networks and key pairs, by ID.
        unlisted:
          readOnly: true
          description: Why one of those kinds could not be listed.
        group:
          type: integer
        cloud:
          type: integer
          nullable: true
          description: None for the group's HTCondor pool.
      required:
      - catalogue
      - group
      - id
      - name
      - set_aside
      - started_at
      - state
      - unlisted
    Positions:
      type: object
      properties:
        format:
          type: string
        look_back:
          type: integer
          description: How much a piece repeats before its offset.
        logs:
          type: array
          items:
            type: object
            additionalProperties: {}
        corrected:
          type: array
          items:
            type: string
          description: The logs that are to replace stored jobs.
        bookmarks:
          type: object
          additionalProperties: {}
      required:
      - bookmarks
      - corrected
      - format
      - logs
      - look_back
    Preview:
      type: object
      properties:
        message_format:
          type: string
        obstacle:
          type: string
          description: Why the month is not published; empty if it is.
        held:
          type: object
          additionalProperties:
            type: integer
          description: Jobs that are not sent, by reason.
        held_because:
          type: string
          description: Why the month waits for APEL to clear it; empty if it does
            not.
        is_due:
          type: boolean
        jobs:
          type: integer
        jobs_before:
          type: integer
        totals:
          type: array
          items:
            $ref: '#/components/schemas/RecordChange'
          description: By VO and benchmark type.
        changed_summaries:
          type: integer
        changes:
          type: array
          items:
            $ref: '#/components/schemas/RecordChange'
          description: The first 200 of them.
        days:
          type: array
          items:
            $ref: '#/components/schemas/DayChange'
          description: Those whose job records would go.
        message:
          allOf:
          - $ref: '#/components/schemas/MessageText'
          nullable: true
        has_next_message:
          type: boolean
      required:
      - changed_summaries
      - changes
      - days
      - has_next_message
      - held
      - held_because
      - is_due
      - jobs
      - jobs_before
      - message
      - message_format
      - obstacle
      - totals
    Promise:
      type: object
      properties:
        vo:
          type: string
        year:
          type: integer
        first_month:
          type: integer
        power:
          type: integer
        benchmark_type:
          type: string
      required:
      - benchmark_type
      - first_month
      - power
      - vo
      - year
    Publication:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        month:
          type: string
          description: YYYY-MM, in UTC.
        message_format:
          $ref: '#/components/schemas/MessageFormatEnum'
        published_at:
          type: string
          format: date-time
          title: Published
        complete:
          type: boolean
          description: If it was cut short, the next publication makes up for it.
        resend:
          type: boolean
          description: A message was lost or arrived out of turn, so the month will
            go again in full.
        jobs:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: What the whole month adds up to at APEL after this.
        totals:
          description: By VO and benchmark type; durations in seconds.
        days:
          description: 'For job records: each day''s jobs, their fingerprint, and
            when they last went.'
      required:
      - id
      - jobs
      - message_format
      - month
      - site
      - totals
    PublishingSettings:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        enabled:
          type: boolean
          description: Untick to write no more of this site's messages to the outbox.
        first_month:
          type: string
          format: date
          nullable: true
          description: Earlier months are never published. Set it if APEL already
            has them from another client, or if the logs here start part way through
            a month.
        message_format:
          allOf:
          - $ref: '#/components/schemas/MessageFormatEnum'
          description: |-
            Choose summaries if you can: APEL cannot correct job records without a ticket. A month keeps the format that it was first published in.

            * `normalised-v0.4` - Normalised summaries, v0.4
            * `normalised-v0.3` - Normalised summaries, v0.3
            * `summaries-v0.4` - Summaries, v0.4
            * `summaries-v0.2` - Summaries, v0.2
            * `jobs-v0.4` - Job records, v0.4
            * `jobs-v0.3` - Job records, v0.3
            * `jobs-car` - Job records, CAR XML
        send_local_jobs:
          type: boolean
          description: Also send the jobs that no CE record matches.
        grace_hours:
          type: integer
          maximum: 744
          minimum: 0
          title: Grace period
          description: Hours from its end that a local job waits for a late CE record.
        include_vos:
          type: string
          title: Only these VOs
          description: Separated by commas. Leave empty to send all.
          maxLength: 2000
        exclude_vos:
          type: string
          title: Not these VOs
          description: Separated by commas. Has no effect while the list above has
            a VO.
          maxLength: 2000
        withhold_dns:
          type: boolean
          description: Send "withheld" in place of each user's name.
      required:
      - id
      - site
    PublishingSettingsRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        site:
          type: integer
        enabled:
          type: boolean
          description: Untick to write no more of this site's messages to the outbox.
        first_month:
          type: string
          format: date
          nullable: true
          description: Earlier months are never published. Set it if APEL already
            has them from another client, or if the logs here start part way through
            a month.
        message_format:
          allOf:
          - $ref: '#/components/schemas/MessageFormatEnum'
          description: |-
            Choose summaries if you can: APEL cannot correct job records without a ticket. A month keeps the format that it was first published in.

            * `normalised-v0.4` - Normalised summaries, v0.4
            * `normalised-v0.3` - Normalised summaries, v0.3
            * `summaries-v0.4` - Summaries, v0.4
            * `summaries-v0.2` - Summaries, v0.2
            * `jobs-v0.4` - Job records, v0.4
            * `jobs-v0.3` - Job records, v0.3
            * `jobs-car` - Job records, CAR XML
        send_local_jobs:
          type: boolean
          description: Also send the jobs that no CE record matches.
        grace_hours:
          type: integer
          maximum: 744
          minimum: 0
          title: Grace period
          description: Hours from its end that a local job waits for a late CE record.
        include_vos:
          type: string
          title: Only these VOs
          description: Separated by commas. Leave empty to send all.
          maxLength: 2000
        exclude_vos:
          type: string
          title: Not these VOs
          description: Separated by commas. Has no effect while the list above has
            a VO.
          maxLength: 2000
        withhold_dns:
          type: boolean
          description: Send "withheld" in place of each user's name.
      required:
      - site
    ReadBackOptionsRequest:
      type: object
      properties:
        dry_run:
          type: boolean
          default: false
          description: Only say what would happen.
        source:
          type: integer
      required:
      - source
    Receipt:
      type: object
      properties:
        booted:
          type: integer
          description: VMs that had not been reported before.
        retired:
          type: integer
          description: VMs that had not been marked before.
        ignored:
          type: array
          items:
            type: string
          description: 'Why a VM was not marked: gone, manual or foreign.'
      required:
      - booted
      - ignored
      - retired
    Reconciliation:
      type: object
      properties:
        message_format:
          type: string
        obstacle:
          type: string
          description: Why the month is not published; empty if it is.
        held:
          type: object
          additionalProperties:
            type: integer
          description: Jobs that are not sent, by reason.
        held_because:
          type: string
          description: Why the month waits for APEL to clear it; empty if it does
            not.
        stored:
          type: integer
          nullable: true
          description: Null for a frozen month.
        summarised:
          type: integer
        to_send:
          type: integer
          description: Summarised, less those that are held.
        published:
          type: integer
        sent:
          type: integer
        waiting:
          type: integer
          description: Its messages in the outbox.
        error:
          type: string
          description: Why sending them failed; empty if it has not.
        ticket:
          type: string
          description: For a held month, what to ask of APEL.
        discrepancies:
          type: array
          items:
            type: string
        last_published_at:
          type: string
          format: date-time
          nullable: true
        last_sent_at:
          type: string
          format: date-time
          nullable: true
        unmatched_ce_records:
          type: integer
        days_with_no_jobs:
          type: array
          items:
            type: string
            format: date
        days:
          type: array
          items:
            $ref: '#/components/schemas/DayCount'
      required:
      - days
      - days_with_no_jobs
      - discrepancies
      - error
      - held
      - held_because
      - last_published_at
      - last_sent_at
      - message_format
      - obstacle
      - published
      - sent
      - stored
      - summarised
      - ticket
      - to_send
      - unmatched_ce_records
      - waiting
    RecordChange:
      type: object
      properties:
        before:
          type: object
          additionalProperties: {}
          nullable: true
          description: Under APEL's field names.
        after:
          type: object
          additionalProperties: {}
          description: With zero totals if it is withdrawn.
      required:
      - after
      - before
    RejectedRecord:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        file:
          type: integer
        path:
          type: string
        line:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Counted from 1.
        reason:
          type: string
        text:
          type: string
        rejected_at:
          type: string
          format: date-time
          readOnly: true
          title: Rejected
      required:
      - file
      - id
      - line
      - path
      - rejected_at
    RenderedFile:
      type: object
      properties:
        name:
          type: string
        mime_type:
          type: string
        content:
          type: string
      required:
      - content
      - mime_type
      - name
    ReplaceOptionsRequest:
      type: object
      properties:
        dry_run:
          type: boolean
          default: false
          description: Only say what would happen.
        replace:
          type: boolean
          default: false
          description: A record that differs replaces the stored job of its key.
    ReplacePlan:
      type: object
      description: What the run would count. The counts are null for a log that lies
        on another host.
      properties:
        sentences:
          type: array
          items:
            type: string
          description: For people to read.
        added:
          type: integer
          nullable: true
          description: Jobs that are new.
        replaced:
          type: integer
          nullable: true
          description: Stored jobs that `replace` changes.
        rematched:
          type: integer
          nullable: true
          description: Stored jobs to which CE records give another VO, user or CE.
        ce_records:
          type: integer
          nullable: true
          description: CE records that are new or corrected.
        duplicates:
          type: integer
          nullable: true
          description: Records that change nothing.
        frozen:
          type: integer
          nullable: true
          description: Records that are skipped, as they are of frozen months.
        rejected:
          type: integer
          nullable: true
          description: Malformed records.
        examples:
          type: array
          items:
            type: string
          description: Ids of the replaced.
        is_partial:
          type: boolean
          description: The logs hold more than was looked at.
      required:
      - added
      - ce_records
      - duplicates
      - frozen
      - is_partial
      - rejected
      - rematched
      - replaced
      - sentences
    ReportedSummary:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        month:
          type: string
          pattern: ^[0-9]{4}-(0[1-9]|1[0-2])$
          description: YYYY-MM, in UTC.
        ce:
          type: string
          description: The machine in the submit host.
        submit_host:
          type: string
        vo:
          type: string
        infrastructure:
          $ref: '#/components/schemas/InfrastructureEnum'
        processors:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: 1 where the summary gave 0.
        benchmark_type:
          description: |-
            The unit of work. Si2k counts as HEPSPEC. Empty if it gave no benchmark.

            * `Si2k` - Si2k
            * `HEPSPEC` - HEPSPEC
            * `HEPscore23` - HEPscore23
          oneOf:
          - $ref: '#/components/schemas/BenchmarkTypeEnum'
          - $ref: '#/components/schemas/BlankEnum'
        benchmark:
          type: string
          description: The type, and the level if it gave one.
        jobs:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        wall_seconds:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        core_seconds:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: Wall time times processors.
        cpu_seconds:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
        work:
          type: number
          format: double
          description: Core-seconds times the benchmark's level.
      required:
      - core_seconds
      - cpu_seconds
      - id
      - infrastructure
      - jobs
      - month
      - processors
      - site
      - wall_seconds
      - work
    Resource:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        site_name:
          type: string
          readOnly: true
        version:
          type: integer
          minimum: 1
          description: The version of the resource that you read. If it has changed
            since, the reply is 409. A PUT needs it, and so does a PATCH that replaces
            shares or access points.
        is_draft:
          type: boolean
          title: Draft
          description: A draft is not published.
        position:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Lower numbers come first in the document. Leave empty for last.
        name:
          type: string
          description: Its key in the document.
        type:
          type: string
          description: How it is managed, such as batch or vacuum.
        jobmanager:
          type: string
          title: Job manager
          description: The batch system, such as condor, lsf or slurm.
        jobmanager_version:
          type: string
          title: Job manager version
          description: Such as 24.0.3.
        coprocessor:
          type: string
          description: GPU if the nodes have any; else empty.
        status:
          description: |-
            How mature the service is.

            * `development` - development
            * `pre-production` - pre-production
            * `testing` - testing
            * `production` - production
          oneOf:
          - $ref: '#/components/schemas/ResourceStatusEnum'
          - $ref: '#/components/schemas/BlankEnum'
        number_logical_cpus:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          nullable: true
          title: Logical CPUs
          description: Hardware threads, over all nodes.
        capacity_hs06:
          type: number
          format: double
          nullable: true
          title: Capacity (HS06)
          description: HEP-SPEC06, over all nodes.
        os:
          type: string
          title: Operating system
          description: Of the worker nodes, such as AlmaLinux9.4.
        default_walltime_minutes:
          type: number
          format: double
          nullable: true
          title: Wall time (minutes)
          description: A job's default limit on wall-clock time, in minutes.
        default_cputime_minutes:
          type: number
          format: double
          nullable: true
          title: CPU time (minutes)
          description: A job's default limit on CPU time, in minutes.
        memory_gb:
          type: number
          format: double
          nullable: true
          title: Memory (GB)
          description: Default memory per processor, in GB.
        assigned_vos:
          type: array
          items:
            type: string
          description: The VOs that may use it, such as atlas, cms.
        comment:
          type: string
          description: Free text, which is published too.
        own_keys:
          type: object
          additionalProperties: {}
          description: 'Published beside the standard keys, as a JSON object: {"gpu_model":
            "A100"}.'
        shares:
          type: array
          items:
            $ref: '#/components/schemas/NestedShare'
          description: All of them, in order. They are matched to the stored ones
            by name.
        access_points:
          type: array
          items:
            $ref: '#/components/schemas/NestedAccessPoint'
          description: All of them, in order. They are matched to the stored ones
            by name.
      required:
      - id
      - name
      - site
      - site_name
    ResourceContention:
      type: object
      properties:
        authurl:
          type: string
          nullable: true
        VMs:
          type: integer
        starting:
          type: integer
        unregistered:
          type: integer
        idle:
          type: integer
        running:
          type: integer
        retiring:
          type: integer
        manual:
          type: integer
        error:
          type: integer
      required:
      - VMs
      - authurl
      - error
      - idle
      - manual
      - retiring
      - running
      - starting
      - unregistered
    ResourceRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        site:
          type: integer
        version:
          type: integer
          minimum: 1
          description: The version of the resource that you read. If it has changed
            since, the reply is 409. A PUT needs it, and so does a PATCH that replaces
            shares or access points.
        is_draft:
          type: boolean
          title: Draft
          description: A draft is not published.
        position:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Lower numbers come first in the document. Leave empty for last.
        name:
          type: string
          minLength: 1
          description: Its key in the document.
        type:
          type: string
          description: How it is managed, such as batch or vacuum.
        jobmanager:
          type: string
          title: Job manager
          description: The batch system, such as condor, lsf or slurm.
        jobmanager_version:
          type: string
          title: Job manager version
          description: Such as 24.0.3.
        coprocessor:
          type: string
          description: GPU if the nodes have any; else empty.
        status:
          description: |-
            How mature the service is.

            * `development` - development
            * `pre-production` - pre-production
            * `testing` - testing
            * `production` - production
          oneOf:
          - $ref: '#/components/schemas/ResourceStatusEnum'
          - $ref: '#/components/schemas/BlankEnum'
        number_logical_cpus:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          nullable: true
          title: Logical CPUs
          description: Hardware threads, over all nodes.
        capacity_hs06:
          type: number
          format: double
          nullable: true
          title: Capacity (HS06)
          description: HEP-SPEC06, over all nodes.
        os:
          type: string
          title: Operating system
          description: Of the worker nodes, such as AlmaLinux9.4.
        default_walltime_minutes:
          type: number
          format: double
          nullable: true
          title: Wall time (minutes)
          description: A job's default limit on wall-clock time, in minutes.
        default_cputime_minutes:
          type: number
          format: double
          nullable: true
          title: CPU time (minutes)
          description: A job's default limit on CPU time, in minutes.
        memory_gb:
          type: number
          format: double
          nullable: true
          title: Memory (GB)
          description: Default memory per processor, in GB.
        assigned_vos:
          type: array
          items:
            type: string
            minLength: 1
          description: The VOs that may use it, such as atlas, cms.
        comment:
          type: string
          description: Free text, which is published too.
        own_keys:
          type: object
          additionalProperties: {}
          description: 'Published beside the standard keys, as a JSON object: {"gpu_model":
            "A100"}.'
        shares:
          type: array
          items:
            $ref: '#/components/schemas/NestedShareRequest'
          description: All of them, in order. They are matched to the stored ones
            by name.
        access_points:
          type: array
          items:
            $ref: '#/components/schemas/NestedAccessPointRequest'
          description: All of them, in order. They are matched to the stored ones
            by name.
      required:
      - name
      - site
    ResourceShortfall:
      type: object
      properties:
        group_name:
          type: string
        target_alias:
          type: string
          nullable: true
        request_cores:
          type: integer
        request_ram:
          type: integer
        request_disk:
          type: integer
        unfit_jobs:
          type: integer
        starting:
          type: integer
        unregistered:
          type: integer
        idle:
          type: integer
        running:
          type: integer
        active_cores:
          type: integer
        active_ram:
          type: integer
        active_disk:
          type: integer
        shortfall_cores:
          type: integer
        shortfall_ram:
          type: integer
        shortfall_disk:
          type: integer
      required:
      - active_cores
      - active_disk
      - active_ram
      - group_name
      - idle
      - request_cores
      - request_disk
      - request_ram
      - running
      - shortfall_cores
      - shortfall_disk
      - shortfall_ram
      - starting
      - target_alias
      - unfit_jobs
      - unregistered
    ResourceStatusEnum:
      enum:
      - development
      - pre-production
      - testing
      - production
      type: string
      description: |-
        * `development` - development
        * `pre-production` - pre-production
        * `testing` - testing
        * `production` - production
    RestoreReport:
      type: object
      properties:
        changes:
          type: array
          items:
            $ref: '#/components/schemas/Difference'
        warnings:
          type: array
          items:
            type: string
      required:
      - changes
      - warnings
    ResumeRequest:
      type: object
      properties:
        site:
          type: integer
      required:
      - site
    Retention:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        months:
          type: integer
          maximum: 600
          minimum: 1
          description: Whole months kept before the current one. Older jobs are removed
            for good, and their summaries are frozen.
      required:
      - id
      - months
      - site
    RetentionRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        site:
          type: integer
        months:
          type: integer
          maximum: 600
          minimum: 1
          description: Whole months kept before the current one. Older jobs are removed
            for good, and their summaries are frozen.
      required:
      - months
      - site
    RetiredRequest:
      type: object
      description: Finds the `cloud` that a line of the plan names. A null counts
        as a key that is absent.
      properties:
        group_name:
          type: string
          minLength: 1
          maxLength: 255
        cloud_name:
          type: string
          minLength: 1
          maxLength: 255
        vmid:
          type: string
          minLength: 1
          maxLength: 255
        updater:
          type: string
          nullable: true
          description: Who marked it. By default, the user who reports it.
          maxLength: 255
      required:
      - cloud_name
      - group_name
      - vmid
    Retry:
      type: object
      properties:
        passed:
          type: boolean
      required:
      - passed
    Revision:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        number:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Counted from 1 for each site.
        published_at:
          type: string
          format: date-time
          title: Published
        authors:
          type: string
          title: Who
          description: Whose changes it holds, and by what route.
        summary:
          type: string
          description: The first of its changes, and how many more it holds.
      required:
      - id
      - number
      - published_at
      - site
      - summary
    RevisionComparison:
      type: object
      properties:
        changes:
          type: array
          items:
            $ref: '#/components/schemas/Difference'
      required:
      - changes
    RevisionDetail:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        number:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Counted from 1 for each site.
        published_at:
          type: string
          format: date-time
          title: Published
        authors:
          type: string
          title: Who
          description: Whose changes it holds, and by what route.
        summary:
          type: string
          description: The first of its changes, and how many more it holds.
        changes:
          type: array
          items:
            $ref: '#/components/schemas/Difference'
          description: Against the revision before.
        document:
          type: object
          additionalProperties: {}
          description: In form 1.2, without publication_time.
      required:
      - changes
      - document
      - id
      - number
      - published_at
      - site
      - summary
    Role:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          maxLength: 150
        permissions:
          type: array
          items:
            type: string
          readOnly: true
      required:
      - id
      - name
      - permissions
    RunReportRequest:
      type: object
      properties:
        faults:
          type: array
          items:
            type: string
            minLength: 1
            maxLength: 1000
          maxItems: 20
        checksum:
          type: string
          minLength: 1
          default: ''
          description: The SHA-256 of the shipper's own file.
          pattern: ^[0-9a-f]{64}$
      required:
      - faults
    Schedule:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        task:
          type: string
          readOnly: true
        enabled:
          type: boolean
        interval_seconds:
          type: integer
          maximum: 31622400
          minimum: 5
          title: Interval
          description: 'Seconds between runs: 3600 is hourly, 86400 daily.'
        next_run_at:
          type: string
          format: date-time
          title: Next run
          description: UTC. Later runs keep to this time of day.
        last_run_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
          title: Last run
      required:
      - id
      - interval_seconds
      - last_run_at
      - task
    ScheduleRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        enabled:
          type: boolean
        interval_seconds:
          type: integer
          maximum: 31622400
          minimum: 5
          title: Interval
          description: 'Seconds between runs: 3600 is hourly, 86400 daily.'
        next_run_at:
          type: string
          format: date-time
          title: Next run
          description: UTC. Later runs keep to this time of day.
      required:
      - interval_seconds
    SchedulerReportRequest:
      type: object
      properties:
        booted:
          type: array
          items:
            $ref: '#/components/schemas/BootedRequest'
          maxItems: 1000
        retired:
          type: array
          items:
            $ref: '#/components/schemas/RetiredRequest'
          maxItems: 1000
    Sentences:
      type: object
      properties:
        sentences:
          type: array
          items:
            type: string
          description: For people to read.
      required:
      - sentences
    SeverityEnum:
      enum:
      - serious
      - warning
      - notice
      type: string
      description: |-
        * `serious` - serious
        * `warning` - warning
        * `notice` - notice
    Share:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        resource:
          type: integer
        resource_version:
          type: integer
          minimum: 1
          description: The version of the resource that you read. If it has changed
            since, the reply is 409. A PUT needs it, and so does a PATCH that replaces
            shares or access points.
        position:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Lower numbers come first in the document. Leave empty for last.
        name:
          type: string
          description: Its key in the document.
        type:
          type: string
          description: Most often queue.
        max_walltime_minutes:
          type: number
          format: double
          nullable: true
          title: Wall time (minutes)
          description: The longest wall-clock time of a single-core job, in minutes.
        max_cputime_minutes:
          type: number
          format: double
          nullable: true
          title: CPU time (minutes)
          description: The most CPU time for a single-core job, in minutes.
        max_main_memory_gb:
          type: number
          format: double
          nullable: true
          title: Memory (GB)
          description: The most physical memory per processor, in GB.
        assigned_vos:
          type: array
          items:
            type: string
          description: The VOs that may use it. With none, the resource's may.
        own_keys:
          type: object
          additionalProperties: {}
          description: 'Published beside the standard keys, as a JSON object: {"gpu_model":
            "A100"}.'
      required:
      - id
      - name
      - resource
    ShareRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        resource:
          type: integer
        resource_version:
          type: integer
          minimum: 1
          description: The version of the resource that you read. If it has changed
            since, the reply is 409. A PUT needs it, and so does a PATCH that replaces
            shares or access points.
        position:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          description: Lower numbers come first in the document. Leave empty for last.
        name:
          type: string
          minLength: 1
          description: Its key in the document.
        type:
          type: string
          description: Most often queue.
        max_walltime_minutes:
          type: number
          format: double
          nullable: true
          title: Wall time (minutes)
          description: The longest wall-clock time of a single-core job, in minutes.
        max_cputime_minutes:
          type: number
          format: double
          nullable: true
          title: CPU time (minutes)
          description: The most CPU time for a single-core job, in minutes.
        max_main_memory_gb:
          type: number
          format: double
          nullable: true
          title: Memory (GB)
          description: The most physical memory per processor, in GB.
        assigned_vos:
          type: array
          items:
            type: string
            minLength: 1
          description: The VOs that may use it. With none, the resource's may.
        own_keys:
          type: object
          additionalProperties: {}
          description: 'Published beside the standard keys, as a JSON object: {"gpu_model":
            "A100"}.'
      required:
      - name
      - resource
    Shipper:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        source:
          type: integer
        host:
          type: string
          description: The host that has the logs, such as ce01.example.org.
          pattern: ^[A-Za-z0-9][A-Za-z0-9.-]*$
          maxLength: 253
        paths:
          type: string
          title: Paths on that host
          description: 'One a line: a file, a folder, a pattern such as /var/lib/condor/spool/history*,
            or the word sacct for Slurm. They are written into the lines that install
            the shipper.'
          maxLength: 10000
        created_at:
          type: string
          format: date-time
          readOnly: true
          title: Added
        last_report_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
          title: Last reported
          description: When a run last came to its end.
        last_error:
          type: string
          readOnly: true
          description: What the last run could not send.
        is_out_of_date:
          type: boolean
          readOnly: true
          description: The host last ran another shipper than the portal now hands
            out.
      required:
      - created_at
      - host
      - id
      - is_out_of_date
      - last_error
      - last_report_at
      - paths
      - source
    ShipperRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        source:
          type: integer
        host:
          type: string
          minLength: 1
          description: The host that has the logs, such as ce01.example.org.
          pattern: ^[A-Za-z0-9][A-Za-z0-9.-]*$
          maxLength: 253
        paths:
          type: string
          minLength: 1
          title: Paths on that host
          description: 'One a line: a file, a folder, a pattern such as /var/lib/condor/spool/history*,
            or the word sacct for Slurm. They are written into the lines that install
            the shipper.'
          maxLength: 10000
      required:
      - host
      - paths
      - source
    Site:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          description: As in GOCDB. It names the CRR download and every APEL record.
          pattern: ^[A-Za-z0-9][A-Za-z0-9._+-]*$
          maxLength: 100
        description:
          type: string
          maxLength: 200
        is_default:
          type: boolean
          title: Default
          description: Served as /crr.json when there are several sites.
        log_folder:
          description: 'Limited users may read logs only in the subfolder of this
            name. A new site gets its own name. Empty: they may only upload logs.'
          oneOf:
          - type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._+-]*$
            maxLength: 100
          - type: string
            maxLength: 0
        former_names:
          readOnly: true
          description: Their CRR addresses lead to the present one.
      required:
      - former_names
      - id
      - name
    SiteImport:
      type: object
      properties:
        name:
          type: string
        is_new:
          type: boolean
        months:
          type: array
          items:
            type: string
        added:
          type: integer
        replaced:
          type: integer
        unchanged:
          type: integer
      required:
      - added
      - is_new
      - months
      - name
      - replaced
      - unchanged
    SiteMoveOptionsRequest:
      type: object
      properties:
        dry_run:
          type: boolean
          default: false
          description: Only say what would happen.
        site:
          type: integer
          description: The new one.
      required:
      - site
    SiteMovePlan:
      type: object
      properties:
        sentences:
          type: array
          items:
            type: string
          description: For people to read.
        merged:
          type: integer
          nullable: true
          description: Jobs that are there already.
        is_partial:
          type: boolean
          description: The move is too large to try, so its counts are upper bounds
            or null.
        jobs:
          type: integer
        ce_records:
          type: integer
      required:
      - ce_records
      - is_partial
      - jobs
      - merged
      - sentences
    SiteReport:
      type: object
      properties:
        name:
          type: string
        is_new:
          type: boolean
        changes:
          type: array
          items:
            $ref: '#/components/schemas/Difference'
      required:
      - changes
      - is_new
      - name
    SiteRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        name:
          type: string
          minLength: 1
          description: As in GOCDB. It names the CRR download and every APEL record.
          pattern: ^[A-Za-z0-9][A-Za-z0-9._+-]*$
          maxLength: 100
        description:
          type: string
          maxLength: 200
        is_default:
          type: boolean
          title: Default
          description: Served as /crr.json when there are several sites.
        log_folder:
          description: 'Limited users may read logs only in the subfolder of this
            name. A new site gets its own name. Empty: they may only upload logs.'
          oneOf:
          - type: string
            pattern: ^[A-Za-z0-9][A-Za-z0-9._+-]*$
            maxLength: 100
          - type: string
            maxLength: 0
      required:
      - name
    SiteShare:
      type: object
      properties:
        vo:
          type: string
        delivered_hours:
          type: number
          format: double
        unsent_hours:
          type: number
          format: double
        percent_of_own_pledge:
          type: number
          format: double
          nullable: true
        percent_of_federation_pledge:
          type: number
          format: double
          nullable: true
      required:
      - delivered_hours
      - percent_of_federation_pledge
      - percent_of_own_pledge
      - unsent_hours
      - vo
    SourceLink:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        source:
          type: integer
          title: Log source
        resource:
          type: integer
          description: Its jobs are compared with this resource alone, and not with
            all the site's.
      required:
      - id
      - resource
      - source
    SourceLinkRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        source:
          type: integer
          title: Log source
        resource:
          type: integer
          description: Its jobs are compared with this resource alone, and not with
            all the site's.
      required:
      - resource
      - source
    StepEnum:
      enum:
      - begin
      - accept
      - cancel
      type: string
      description: |-
        * `begin` - begin
        * `accept` - accept
        * `cancel` - cancel
    SubmitHostSettings:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        submit_host:
          type: string
          description: A CE's host name, or local-batch. A whole ceID is cut down
            to its host name.
          maxLength: 255
        first_month:
          type: string
          format: date
          nullable: true
          description: Takes the place of the site's first month. Whatever the portal
            has published of this CE's earlier months is withdrawn.
        held_back:
          type: boolean
          description: Publish none of this CE's jobs, and withdraw those that the
            portal has published.
      required:
      - id
      - site
      - submit_host
    SubmitHostSettingsRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        site:
          type: integer
        submit_host:
          type: string
          minLength: 1
          description: A CE's host name, or local-batch. A whole ceID is cut down
            to its host name.
          maxLength: 255
        first_month:
          type: string
          format: date
          nullable: true
          description: Takes the place of the site's first month. Whatever the portal
            has published of this CE's earlier months is withdrawn.
        held_back:
          type: boolean
          description: Publish none of this CE's jobs, and withdraw those that the
            portal has published.
      required:
      - site
      - submit_host
    Summary:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        site:
          type: integer
        month:
          type: string
          description: YYYY-MM, in UTC.
        global_user_name:
          type: string
          description: A DN, or a local user name.
        vo:
          type: string
        vo_group:
          type: string
        vo_role:
          type: string
        submit_host:
          type: string
        infrastructure:
          $ref: '#/components/schemas/InfrastructureEnum'
        benchmark_type:
          oneOf:
          - $ref: '#/components/schemas/BenchmarkTypeEnum'
          - $ref: '#/components/schemas/BlankEnum'
        benchmark_level:
          type: number
          format: double
          maximum: 1000000000000
          minimum: -1000000000000
          exclusiveMaximum: true
          exclusiveMinimum: true
          nullable: true
          description: For one core.
        node_count:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        processors:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        earliest_end_time:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: Epoch seconds.
        latest_end_time:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: Epoch seconds.
        wall_duration:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: Seconds, not multiplied by processors.
        cpu_duration:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
          description: Seconds.
        number_of_jobs:
          type: integer
          maximum: 9223372036854775807
          minimum: -9223372036854775808
          format: int64
      required:
      - cpu_duration
      - earliest_end_time
      - id
      - infrastructure
      - latest_end_time
      - month
      - node_count
      - number_of_jobs
      - processors
      - site
      - submit_host
      - wall_duration
    SummaryFilesRequest:
      type: object
      properties:
        file:
          type: array
          items:
            type: string
            format: binary
          description: Repeat it for each file, the oldest first.
      required:
      - file
    SummaryImport:
      type: object
      properties:
        sites:
          type: array
          items:
            $ref: '#/components/schemas/SiteImport'
      required:
      - sites
    SummaryRemoval:
      type: object
      properties:
        dry_run:
          type: boolean
          default: false
          description: Only say what would happen.
        removed:
          type: integer
          readOnly: true
      required:
      - removed
    SummaryRemovalRequest:
      type: object
      properties:
        dry_run:
          type: boolean
          default: false
          description: Only say what would happen.
        site:
          type: integer
          writeOnly: true
        month:
          type: string
          pattern: ^[0-9]{4}-(0[1-9]|1[0-2])$
          writeOnly: true
          description: YYYY-MM, in UTC.
        ce:
          type: string
          writeOnly: true
          minLength: 1
          default: ''
          description: Leave out for every CE.
      required:
      - site
    TaskRun:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        requested_by:
          type: string
          nullable: true
        task:
          type: string
          maxLength: 100
        subject_id:
          type: integer
          readOnly: true
          nullable: true
        subject:
          type: string
          description: The site, source or cloud that is worked on.
          maxLength: 255
        status:
          $ref: '#/components/schemas/TaskRunStatusEnum'
        attempts:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
        progress:
          type: integer
          maximum: 9223372036854775807
          minimum: 0
          format: int64
          nullable: true
          description: Per cent done.
        result:
          type: string
          description: What was done, or what went wrong.
        log:
          type: string
        requested_at:
          type: string
          format: date-time
          title: Requested
        due_at:
          type: string
          format: date-time
          title: Due
          description: Later, after a failure.
        started_at:
          type: string
          format: date-time
          nullable: true
          title: Started
        finished_at:
          type: string
          format: date-time
          nullable: true
          title: Finished
      required:
      - id
      - requested_by
      - subject_id
      - task
    TaskRunStatusEnum:
      enum:
      - waiting
      - running
      - succeeded
      - failed
      type: string
      description: |-
        * `waiting` - Waiting
        * `running` - Running
        * `succeeded` - Succeeded
        * `failed` - Failed
    ThawOptionsRequest:
      type: object
      properties:
        dry_run:
          type: boolean
          default: false
          description: Only say what would happen.
        step:
          allOf:
          - $ref: '#/components/schemas/StepEnum'
          default: begin
          description: |-
            `accept` ends a thaw with fewer jobs. `cancel` keeps the frozen summaries.

            * `begin` - begin
            * `accept` - accept
            * `cancel` - cancel
    Token:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        label:
          type: string
          description: What uses it, such as a host or a script.
          maxLength: 100
        is_read_only:
          type: boolean
          title: Read-only
        expires_at:
          type: string
          format: date-time
          nullable: true
          title: Expires
          description: 'UTC. Empty: it never expires.'
        created_at:
          type: string
          format: date-time
          readOnly: true
          title: Created
        last_used_at:
          type: string
          format: date-time
          readOnly: true
          nullable: true
          title: Last used
          description: To the minute.
        user:
          type: integer
      required:
      - created_at
      - id
      - label
      - last_used_at
      - user
    TopLevelKeysRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        own_keys:
          type: object
          additionalProperties: {}
          description: All that is published beside computingresources.
      required:
      - own_keys
    UploadRequest:
      type: object
      properties:
        dry_run:
          type: boolean
          default: false
          description: Only say what would happen.
        replace:
          type: boolean
          default: false
          description: A record that differs replaces the stored job of its key.
        file:
          type: string
          format: binary
          description: It may be repeated. Up to 100 files of plain text, gzip or
            bzip2, of at most 500 MB in all.
      required:
      - file
    Usage:
      type: object
      description: A row has the dimensions that were asked for.
      properties:
        site:
          type: string
        month:
          type: string
        day:
          type: string
        vo:
          type: string
        queue:
          type: string
        submit_host:
          type: string
        infrastructure:
          type: string
        cluster:
          type: string
        benchmark:
          type: string
        jobs:
          type: integer
        core_hours:
          type: number
          format: double
          description: Wall time times processors.
        cpu_hours:
          type: number
          format: double
        cpu_efficiency:
          type: number
          format: double
          nullable: true
          description: CPU time over core time.
        hepscore23_hours:
          type: number
          format: double
          description: Work of the jobs rated in HEPscore23.
        hepspec_hours:
          type: number
          format: double
          description: Work of the jobs rated in HEPSPEC or Si2k.
        jobs_without_benchmark:
          type: integer
        gpu_hours:
          type: number
          format: double
          description: Wall time times GPUs. Left out if no row of the report has
            any.
        reported_jobs:
          type: integer
          description: How many of the jobs come from reported summaries. Left out
            if none does.
      required:
      - core_hours
      - cpu_efficiency
      - cpu_hours
      - hepscore23_hours
      - hepspec_hours
      - jobs
      - jobs_without_benchmark
    User:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        username:
          type: string
          description: Required. 150 characters or fewer. Letters, digits and @/./+/-/_
            only.
          pattern: ^[\w.@+-]+$
          maxLength: 150
        first_name:
          type: string
          maxLength: 150
        last_name:
          type: string
          maxLength: 150
        email:
          title: Email address
          oneOf:
          - type: string
            format: email
            maxLength: 254
          - type: string
            maxLength: 0
        is_active:
          type: boolean
          title: Active
          description: Designates whether this user should be treated as active. Unselect
            this instead of deleting accounts.
        is_staff:
          type: boolean
          title: May use the admin
          description: Turn off for a program that uses the API.
        is_superuser:
          type: boolean
          readOnly: true
          title: Superuser status
          description: Designates that this user has all permissions without explicitly
            assigning them.
        is_limited:
          type: boolean
          title: Limited
          description: A limited user sees only the sites and cloud groups given to
            them.
        roles:
          type: array
          items:
            type: string
        sites:
          type: array
          items:
            type: integer
        cloud_groups:
          type: array
          items:
            type: integer
        last_login:
          type: string
          format: date-time
          readOnly: true
          nullable: true
      required:
      - id
      - is_superuser
      - last_login
      - username
    UserRequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        username:
          type: string
          minLength: 1
          description: Required. 150 characters or fewer. Letters, digits and @/./+/-/_
            only.
          pattern: ^[\w.@+-]+$
          maxLength: 150
        first_name:
          type: string
          maxLength: 150
        last_name:
          type: string
          maxLength: 150
        email:
          title: Email address
          oneOf:
          - type: string
            format: email
            maxLength: 254
          - type: string
            maxLength: 0
        is_active:
          type: boolean
          title: Active
          description: Designates whether this user should be treated as active. Unselect
            this instead of deleting accounts.
        is_staff:
          type: boolean
          title: May use the admin
          description: Turn off for a program that uses the API.
        is_limited:
          type: boolean
          title: Limited
          description: A limited user sees only the sites and cloud groups given to
            them.
        roles:
          type: array
          items:
            type: string
            minLength: 1
        sites:
          type: array
          items:
            type: integer
        cloud_groups:
          type: array
          items:
            type: integer
      required:
      - username
    VM:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        vmid:
          type: string
          title: VM ID
          description: The cloud's own.
          maxLength: 255
        name:
          type: string
          title: Host name
          maxLength: 255
        flavor:
          type: string
          description: Its flavor's name.
          maxLength: 255
        foreign:
          type: boolean
          description: Not the group's own. It uses the project's quota all the same.
        state:
          description: |-
            A foreign VM may have none.

            * `starting` - starting
            * `unregistered` - unregistered
            * `idle` - idle
            * `running` - running
            * `retiring` - retiring
            * `manual` - manual
            * `error` - error
          oneOf:
          - $ref: '#/components/schemas/VMStateEnum'
          - $ref: '#/components/schemas/BlankEnum'
        status:
          type: string
          title: Cloud status
          description: In Nova's words. Empty until a poll has seen the VM.
          maxLength: 255
        job_slots:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Its dynamic slots in HTCondor. Empty until it has registered.
        fault:
          type: string
          description: The cloud's own words for an error.
          maxLength: 255
        dns_names: {}
        machine:
          type: string
          description: Its name in HTCondor, once it has registered.
          maxLength: 255
        has_slots:
          type: boolean
          description: HTCondor lists it now.
        since:
          type: string
          format: date-time
          description: Its last change of state.
        ran_job:
          type: boolean
          title: Has run a job
        target_alias:
          type: string
          description: That of the job that it was booted for.
          maxLength: 255
        keep_alive:
          type: integer
          maximum: 2147483647
          minimum: 0
          nullable: true
          description: Seconds that it is kept when idle, if its job asked for that.
        updater:
          type: string
          title: Retired by
          description: Who marked it to retire, if anyone has.
          maxLength: 255
        cores:
          type: integer
          maximum: 2147483647
          minimum: 0
          description: Counts only if the cloud lists no flavor of that name.
        ram:
          type: integer
          maximum: 2147483647
          minimum: 0
          description: In MB. Counts only if the cloud lists no flavor of that name.
        reported_at:
          type: string
          format: date-time
          nullable: true
          description: When the scheduler said that it had booted this VM.
        cloud:
          type: integer
        life:
          type: integer
          readOnly: true
          nullable: true
          description: Null unless the portal booted or adopted it.
      required:
      - cloud
      - id
      - life
      - vmid
    VMEvent:
      type: object
      properties:
        at:
          type: string
          format: date-time
        text:
          type: string
      required:
      - at
      - text
    VMHours:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        cloud:
          type: integer
        group_name:
          type: string
        cloud_name:
          type: string
        month:
          type: string
          description: YYYY-MM, in UTC.
          maxLength: 7
        hours:
          type: number
          format: double
        busy_hours:
          type: number
          format: double
          description: Those in which a VM ran at least one job.
        busy_percent:
          type: number
          format: double
      required:
      - busy_hours
      - busy_percent
      - cloud
      - cloud_name
      - group_name
      - hours
      - id
      - month
    VMLife:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        cloud:
          type: integer
        vm:
          type: integer
          nullable: true
        vmid:
          type: string
          title: VM ID
          description: The cloud's own.
          maxLength: 255
        name:
          type: string
          title: Host name
          maxLength: 255
        state:
          type: string
          description: Its VM's state, or requested, deleting, failed or gone.
        origin:
          $ref: '#/components/schemas/OriginEnum'
        flavor:
          type: string
          maxLength: 255
        image:
          type: string
          maxLength: 255
        network:
          type: string
          maxLength: 255
        target_alias:
          type: string
          description: That of the job that it was booted for.
          maxLength: 255
        began_at:
          type: string
          format: date-time
          nullable: true
          title: Began
          description: When it was asked for or adopted. Empty until its boot has
            its turn.
        joined_at:
          type: string
          format: date-time
          nullable: true
          description: When HTCondor first listed it.
        marked_at:
          type: string
          format: date-time
          nullable: true
          description: When it was marked to retire.
        ended_at:
          type: string
          format: date-time
          nullable: true
          title: Ended
          description: When the cloud stopped listing it, or its boot was given up.
        error:
          type: string
          description: Why the last drain or delete failed.
        seconds:
          type: number
          format: double
        busy_seconds:
          type: number
          format: double
        events:
          type: array
          items:
            $ref: '#/components/schemas/VMEvent'
      required:
      - cloud
      - events
      - id
      - origin
      - state
    VMStateEnum:
      enum:
      - starting
      - unregistered
      - idle
      - running
      - retiring
      - manual
      - error
      type: string
      description: |-
        * `starting` - starting
        * `unregistered` - unregistered
        * `idle` - idle
        * `running` - running
        * `retiring` - retiring
        * `manual` - manual
        * `error` - error
    VO:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        id:
          type: integer
          readOnly: true
        name:
          type: string
          description: Matched without regard to case.
          maxLength: 255
        description:
          type: string
          maxLength: 200
      required:
      - id
      - name
    VORequest:
      type: object
      description: Runs the model's `full_clean`, scopes choices, and withholds secrets
        and personal data.
      properties:
        name:
          type: string
          minLength: 1
          description: Matched without regard to case.
          maxLength: 255
        description:
          type: string
          maxLength: 200
      required:
      - name
  securitySchemes:
    cookieAuth:
      type: apiKey
      in: cookie
      name: sessionid
    shipperToken:
      type: http
      scheme: bearer
    token:
      type: http
      scheme: bearer
