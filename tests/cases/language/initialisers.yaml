- name: a field's initialiser may change its own class
  cells:
    - code: |
        class Ticket { static issued = 0; id = ++Ticket.issued }
        [new Ticket().id, new Ticket().id, Ticket.issued]
      value: [1, 2, 2]
    - code: |
        class Order { static #last = 0; static next() { return ++Order.#last } #id = Order.next(); get id() { return this.#id } }
        class Rush extends Order { rank = (Rush.count = (Rush.count ?? 0) + 10) }
        [new Order().id, new Rush().id, new Rush().rank]
      value: [1, 2, 20]

- name: an enum counts on from a member that is computed
  cells:
    - code: enum Size { Small = 1 }
    - code: const base = 10; enum Code { First = base, Second, Third }; [Code.Second, Code.Third, Code[11]]
      value: [11, 12, Second]
    - code: enum Scaled { Low = Size.Small * 2, High }; Scaled.High
      value: 3
