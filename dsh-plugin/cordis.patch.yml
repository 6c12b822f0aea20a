- insert:
    - id: cellar
      name: dsh-cellar
